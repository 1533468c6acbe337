import { Select, Stack } from '@mantine/core';
import { Empty, Loaded, useApi, useParam } from '../../kit';
import { SignalHistory } from './SignalHistory';
import { VehiclePage } from './VehiclePage';

export default function Signals() {
  const [field, setField] = useParam('field', 'BatteryLevel');
  const catalogue = useApi('signals.catalogue', {});
  return (
    <VehiclePage title="Signals" subtitle="The history of anything the car reports">
      {(scope) => (
        <Loaded query={catalogue}>
          {(signals) => {
            const signal = signals.find(({ name }) => name === field);
            const groups = [...new Set(signals.map(({ group }) => group))].map((group) => ({
              group,
              items: signals.filter((member) => member.group === group).map(({ name }) => name),
            }));
            return (
              <Stack>
                <Select
                  label="Signal"
                  searchable
                  maw={420}
                  allowDeselect={false}
                  nothingFoundMessage="No such signal"
                  data={groups}
                  value={signal?.name ?? null}
                  onChange={(name) => name && setField(name)}
                />
                {signal ? (
                  <SignalHistory scope={scope} signal={signal} />
                ) : (
                  <Empty>There is no signal named “{field}”. Choose one above.</Empty>
                )}
              </Stack>
            );
          }}
        </Loaded>
      )}
    </VehiclePage>
  );
}
