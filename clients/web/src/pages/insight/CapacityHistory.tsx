import { SimpleGrid } from '@mantine/core';
import { TimeChart } from '../../charts';
import { Empty, Loaded, Panel, useApi } from '../../kit';
import { middleOfMonth } from './calendar';
import type { ScopeProps } from './VehiclePage';

export function CapacityHistory({ scope }: ScopeProps) {
  const query = useApi('battery.history', scope);
  return (
    <Panel title="Capacity and rated range by month">
      <Loaded query={query} empty="No charges in this period.">
        {(rows) => {
          const months = [...rows].sort((a, b) => a.month.localeCompare(b.month));
          const x = months.map((row) => middleOfMonth(row.month));
          return (
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              {months.some((row) => row.capacity_wh !== null) ? (
                <TimeChart
                  label="Capacity by month"
                  sync="capacity"
                  x={x}
                  series={[
                    { label: 'Capacity', quantity: 'energy', values: months.map((row) => row.capacity_wh) },
                  ]}
                />
              ) : (
                <Empty>No month in this period has enough charging to measure the capacity.</Empty>
              )}
              <TimeChart
                label="Rated range by month"
                sync="capacity"
                x={x}
                series={[
                  {
                    label: 'Rated range when full',
                    quantity: 'distance',
                    values: months.map((row) => row.rated_range_m),
                  },
                ]}
              />
            </SimpleGrid>
          );
        }}
      </Loaded>
    </Panel>
  );
}
