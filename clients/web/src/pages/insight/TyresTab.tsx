import { Badge, Stack, Text } from '@mantine/core';
import type { TrendTire } from '@voltrail/client';
import { TimeChart } from '../../charts';
import { DataTable, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import type { ScopeProps } from './VehiclePage';

const TYRES: readonly TrendTire[] = ['front_left', 'front_right', 'rear_left', 'rear_right'];
const NAMES: Record<TrendTire, string> = {
  front_left: 'Front left',
  front_right: 'Front right',
  rear_left: 'Rear left',
  rear_right: 'Rear right',
};
const MAX_READINGS = 1000;

export function TyresTab({ scope }: ScopeProps) {
  const format = useFormat();
  const pressure = format.unit('pressure');
  const leaks = useApi('battery.tireLeaks', { vehicle_id: scope.vehicle_id });
  const readings = useApi('tirePressure.list', { ...scope, limit: MAX_READINGS });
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
        <Loaded query={readings} empty="No tyre readings in this period.">
          {(newestFirst) => {
            const rows = [...newestFirst].reverse();
            return (
              <>
                <TimeChart
                  label="Tyre pressure"
                  x={rows.map((row) => row.timestamp)}
                  series={TYRES.map((tyre) => ({
                    label: NAMES[tyre],
                    quantity: 'pressure',
                    values: rows.map((row) => row[tyre]),
                  }))}
                />
                {rows.length === MAX_READINGS && (
                  <Text size="sm" c="dimmed">
                    The last {format.number(MAX_READINGS, 0)} readings of this period.
                  </Text>
                )}
              </>
            );
          }}
        </Loaded>
      </Panel>
    </Stack>
  );
}

function LeakBadge({ leaking }: { leaking: boolean | null }) {
  if (leaking === null)
    return (
      <Badge color="gray" variant="light">
        Too few readings
      </Badge>
    );
  return leaking ? (
    <Badge color="red">Leaking</Badge>
  ) : (
    <Badge color="teal" variant="light">
      Holding
    </Badge>
  );
}
