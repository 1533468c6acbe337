import { Badge, Stack } from '@mantine/core';
import type { TrendTire } from '@voltrail/client';
import { alignSteps, TimeChart } from '../../charts';
import { DataTable, Loaded, numberOf, Panel, Stats, useApi, useFormat } from '../../kit';
import type { ScopeProps } from './VehiclePage';

const TYRES: readonly TrendTire[] = ['front_left', 'front_right', 'rear_left', 'rear_right'];
const NAMES: Record<TrendTire, string> = {
  front_left: 'Front left',
  front_right: 'Front right',
  rear_left: 'Rear left',
  rear_right: 'Rear right',
};

export function Tyres({ scope }: ScopeProps) {
  const format = useFormat();
  const pressure = format.unit('pressure');
  const leaks = useApi('battery.tireLeaks', { vehicle_id: scope.vehicle_id });
  const readings = useApi('tirePressure.list', { vehicle_id: scope.vehicle_id, limit: 1 });
  const latest = readings.data?.[0];
  // By the week, because a slow leak rounds to nothing in a day.
  const weeklyLoss = (perDay: number | null): string =>
    perDay === null ? '–' : `${format.number(pressure.fromSi(perDay * 7), 2)} ${pressure.label}`;
  return (
    <Stack>
      {latest && (
        <Stats
          items={TYRES.map((tyre) => ({
            label: NAMES[tyre],
            value: format.pressure(latest[tyre]),
            hint: format.ago(latest.timestamp),
          }))}
        />
      )}
      <Panel title="Slow leaks now">
        <Loaded query={leaks} empty="No recent tyre readings.">
          {(trends) => (
            <DataTable
              label="Slow leaks"
              rows={trends}
              columns={[
                { title: 'Tyre', cell: (trend) => NAMES[trend.tire] },
                { title: 'Status', cell: (trend) => <LeakBadge leaking={trend.leaking} /> },
                {
                  title: `Pressure at ${format.temperature(20)}`,
                  right: true,
                  wide: true,
                  cell: (trend) => format.pressure(trend.corrected_pressure_pa),
                },
                { title: 'Loss a week', right: true, cell: (trend) => weeklyLoss(trend.loss_pa_per_day) },
              ]}
            />
          )}
        </Loaded>
      </Panel>
      <Panel title="Pressure">
        <Pressures scope={scope} />
      </Panel>
    </Stack>
  );
}

function Pressures({ scope }: ScopeProps) {
  const queries = [
    useApi('signalSeries.get', { ...scope, field: 'TpmsPressureFl' }),
    useApi('signalSeries.get', { ...scope, field: 'TpmsPressureFr' }),
    useApi('signalSeries.get', { ...scope, field: 'TpmsPressureRl' }),
    useApi('signalSeries.get', { ...scope, field: 'TpmsPressureRr' }),
  ] as const;
  const { x, columns } = alignSteps(
    queries.map(({ data }) =>
      (data?.steps ?? []).map(({ ts, value }) => ({ at: Date.parse(ts), value: numberOf(value) ?? null })),
    ),
  );
  return (
    <Loaded query={queries.find(({ data }) => !data) ?? queries[0]}>
      {({ from, to }) => (
        <TimeChart
          steps
          label="Tyre pressure"
          span={{ from, to }}
          x={x}
          series={TYRES.map((tyre, index) => ({
            label: NAMES[tyre],
            quantity: 'pressure',
            values: columns[index] ?? [],
          }))}
        />
      )}
    </Loaded>
  );
}

function LeakBadge({ leaking }: { leaking: boolean | null }) {
  if (leaking === null)
    return (
      <Badge color="gray" variant="light" miw="max-content">
        Too few readings
      </Badge>
    );
  return leaking ? (
    <Badge color="red" variant="light" miw="max-content">
      Leaking
    </Badge>
  ) : (
    <Badge color="teal" variant="light">
      Holding
    </Badge>
  );
}
