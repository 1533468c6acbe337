import { Stack } from '@mantine/core';
import { TimeChart } from '../../charts';
import { DataTable, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import { middleOfDay, monthName } from './calendar';
import type { ScopeProps } from './VehiclePage';

export function MileageTab({ scope }: ScopeProps) {
  const format = useFormat();
  const totals = useApi('mileage.stats', scope);
  const daily = useApi('mileage.daily', scope);
  const monthly = useApi('mileage.monthly', scope);
  return (
    <Stack>
      <Loaded query={totals}>
        {(stats) => (
          <Stats
            items={[
              { label: 'Distance', value: format.distance(stats.total_distance_m) },
              {
                label: 'Daily average',
                value: format.distance(stats.avg_daily_m),
                hint: stats.days > 1 ? `Over ${format.number(stats.days, 0)} days` : undefined,
              },
              { label: 'Monthly average', value: format.distance(stats.avg_monthly_m) },
              { label: 'Drives', value: format.number(stats.total_drives, 0) },
            ]}
          />
        )}
      </Loaded>
      <Panel title={scope.from ? 'Distance by day' : 'Distance by day, last month'}>
        <Loaded query={daily} empty="No drives in this period.">
          {(rows) => {
            const days = [...rows].sort((a, b) => a.date.localeCompare(b.date));
            return (
              <TimeChart
                bars
                label="Distance by day"
                x={days.map((day) => middleOfDay(day.date, format.timezone))}
                series={[
                  { label: 'Distance', quantity: 'distance', values: days.map((day) => day.distance_m) },
                ]}
              />
            );
          }}
        </Loaded>
      </Panel>
      <Panel title="By month">
        <Loaded query={monthly} empty="No drives in this period.">
          {(rows) => (
            <DataTable
              label="Mileage by month"
              rows={[...rows].sort((a, b) => b.month.localeCompare(a.month))}
              columns={[
                { title: 'Month', cell: (row) => monthName(row.month) },
                { title: 'Drives', right: true, cell: (row) => row.drive_count },
                { title: 'Distance', right: true, cell: (row) => format.distance(row.distance_m) },
                {
                  title: 'Outside recorded drives',
                  right: true,
                  wide: true,
                  cell: (row) => format.distance(row.unseen_distance_m),
                },
                {
                  title: 'Driving time',
                  right: true,
                  wide: true,
                  cell: (row) => format.duration(row.driving_s),
                },
                {
                  title: 'Energy',
                  right: true,
                  wide: true,
                  cell: (row) => format.energy(row.energy_used_wh),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Stack>
  );
}
