import { SimpleGrid } from '@mantine/core';
import { TimeChart } from '../../charts';
import { Empty, Loaded, Panel, useApi } from '../../kit';
import { middleOfMonth } from './calendar';
import { firstDay } from './periods';
import type { ScopeProps } from './VehiclePage';

export function CapacityHistory({ scope }: ScopeProps) {
  const query = useApi('battery.history', scope);
  return (
    <Panel title="Capacity and rated range by month">
      <Loaded query={query} empty="No charges in this period.">
        {(rows) => {
          const known = rows.toSorted((a, b) => a.month.localeCompare(b.month));
          // A month without charges is kept, empty, so that no line crosses it.
          const months = known.flatMap((row, index) => {
            const next = firstDay(`${row.month}-01`, 'month', 1).slice(0, 7);
            const skipped = next < (known[index + 1]?.month ?? '');
            return skipped ? [row, { ...row, month: next, capacity_wh: null, rated_range_m: null }] : row;
          });
          const x = months.map((row) => middleOfMonth(row.month));
          const packs = [...new Set(months.map((row) => row.pack))];
          // A line for each pack, so that none runs across a change.
          const lines = (
            label: string,
            quantity: 'energy' | 'distance',
            field: 'capacity_wh' | 'rated_range_m',
          ) =>
            packs.map((pack) => ({
              label: packs.length > 1 ? `${label}, pack ${pack}` : label,
              quantity,
              values: months.map((row) => (row.pack === pack ? row[field] : null)),
            }));
          return (
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              {months.some((row) => row.capacity_wh !== null) ? (
                <TimeChart
                  label="Capacity by month"
                  sync="capacity"
                  per="month"
                  x={x}
                  series={lines('Capacity', 'energy', 'capacity_wh')}
                />
              ) : (
                <Empty>No month in this period has enough charging to measure the capacity.</Empty>
              )}
              <TimeChart
                label="Rated range by month"
                sync="capacity"
                per="month"
                x={x}
                series={lines('Rated range when full', 'distance', 'rated_range_m')}
              />
            </SimpleGrid>
          );
        }}
      </Loaded>
    </Panel>
  );
}
