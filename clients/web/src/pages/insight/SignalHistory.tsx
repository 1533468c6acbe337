import { Stack } from '@mantine/core';
import type { SignalDefinition, SignalSeries } from '@voltrail/client';
import { StateBands, TimeChart } from '../../charts';
import { Empty, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import { Note } from './Note';
import { signalName, stateName } from './signalNames';
import { displayUnit } from './signalUnits';
import type { ScopeProps } from './VehiclePage';

type Props = { signal: SignalDefinition; series: SignalSeries };

export function SignalHistory({ scope, signal }: ScopeProps & { signal: SignalDefinition }) {
  const isNumber = signal.type === 'number';
  const query = useApi('signalSeries.get', {
    ...scope,
    field: signal.name,
    points: isNumber ? 3000 : 10_000,
  });
  const Drawing = isNumber ? Numbers : States;
  return (
    <Loaded query={query}>
      {(series) =>
        series.steps.length === 0 ? (
          <Empty>Nothing is known of this in the period. Try a longer one.</Empty>
        ) : (
          <Drawing key={signal.name} signal={signal} series={series} />
        )
      }
    </Loaded>
  );
}

function Blanks({ thinned }: { thinned: boolean }) {
  return (
    <Note>
      A value holds until the car reports the next. A blank is unknown, as when the car was offline or asleep.
      {thinned && ' Choose a shorter period to see every change.'}
    </Note>
  );
}

function Numbers({ signal, series: { steps, thinned, from, to } }: Props) {
  const format = useFormat();
  const label = signalName(signal.name);
  const unit = displayUnit(signal, format);
  const values = steps.map(({ value }) => (typeof value === 'number' ? unit.fromSi(value) : null));
  const numbers = values.filter((value) => value !== null);
  const show = (value: number | undefined): string => `${format.number(value, unit.digits)} ${unit.label}`;
  return (
    <Stack>
      <Panel title={label}>
        <TimeChart
          steps
          label={label}
          height={300}
          span={{ from, to }}
          x={steps.map(({ ts }) => ts)}
          series={[{ label, values, unit: unit.label }]}
        />
        <Blanks thinned={thinned} />
      </Panel>
      <Stats
        items={[
          { label: 'Lowest', value: show(Math.min(...numbers)) },
          { label: 'Highest', value: show(Math.max(...numbers)) },
          { label: 'Last known', value: show(numbers.at(-1)) },
        ]}
      />
    </Stack>
  );
}

function States({ signal, series: { steps, thinned, from, to } }: Props) {
  const format = useFormat();
  const label = signalName(signal.name);
  const name = (value: unknown): string =>
    signal.type === 'time' ? timeName(String(value)) : stateName(signal, value);
  const timeName = (time: string): string => (Number.isNaN(Date.parse(time)) ? time : format.dateTime(time));
  const bands = steps.flatMap(({ ts, value }, index) =>
    value === null ? [] : { state: name(value), from: ts, to: steps[index + 1]?.ts ?? to },
  );
  return (
    <Panel title={label}>
      <StateBands label={label} bands={bands} span={{ from, to }} thinned={thinned} />
      <Blanks thinned={thinned} />
    </Panel>
  );
}
