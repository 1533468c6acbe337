import { Select, Stack } from '@mantine/core';
import type { SignalDefinition } from '@voltrail/client';
import { Empty, Loaded, search, useApi, useFormat, useParam } from '../../kit';
import { SignalHistory } from './SignalHistory';
import { signalName } from './signalNames';
import { displayUnit } from './signalUnits';
import { type ScopeProps, VehiclePage } from './VehiclePage';

/** Places are drawn on maps, and a route's line is a code. */
const isDrawable = ({ name, type }: SignalDefinition): boolean => type !== 'location' && name !== 'RouteLine';

export default function Signals() {
  const catalogue = useApi('signals.catalogue', {});
  return (
    <VehiclePage title="Signals" subtitle="The history of anything the car reports">
      {(scope) => <Loaded query={catalogue}>{(known) => <Chooser scope={scope} known={known} />}</Loaded>}
    </VehiclePage>
  );
}

function Chooser({ scope, known }: ScopeProps & { known: SignalDefinition[] }) {
  const format = useFormat();
  const [field, setField] = useParam('field');
  const live = useApi('signals.live', { vehicle_id: scope.vehicle_id });
  return (
    <Loaded query={live}>
      {({ signals: heard }) => {
        const offered = known
          .filter((signal) => isDrawable(signal) && heard[signal.name])
          .map((signal) => {
            const unit = displayUnit(signal, format).label;
            return {
              signal,
              value: signal.name,
              label: signalName(signal.name) + (unit ? ` (${unit})` : ''),
            };
          })
          .sort((a, b) => a.label.localeCompare(b.label));
        if (offered.length === 0) return <Empty>This car has reported nothing yet.</Empty>;
        const chosen =
          offered.find(({ value }) => value === (field || 'BatteryLevel')) ??
          (field ? undefined : offered[0]);
        const options = offered.map(({ value, label }) => ({ value, label }));
        return (
          <Stack>
            <Select
              label="Signal"
              searchable
              maw={420}
              allowDeselect={false}
              nothingFoundMessage="The car has reported no such signal"
              data={options}
              filter={({ search: text }) => search(options, text, ['label', 'value'])}
              value={chosen?.value ?? null}
              onFocus={(event) => event.target.select()}
              onChange={setField}
            />
            {chosen ? (
              <SignalHistory scope={scope} signal={chosen.signal} />
            ) : (
              <Empty>This car has not reported that signal. Choose one above.</Empty>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
