import { Stack } from '@mantine/core';
import { Bars } from '../../charts';
import { Empty, Loaded, PagedTable, Panel, StateBadge, useApi, useFormat } from '../../kit';
import { knownBars } from './knownBars';
import type { ScopeProps } from './VehiclePage';

export function StatesTab({ scope }: ScopeProps) {
  const format = useFormat();
  const summary = useApi('states.summary', scope);
  return (
    <Stack>
      <Panel title={scope.from ? 'Time in each state' : 'Time in each state, last month'}>
        <Loaded query={summary}>
          {(time) => {
            const seconds = {
              Driving: time.driving_s,
              Charging: time.charging_s,
              Parked: time.idle_s,
              Asleep: time.sleeping_s,
              Offline: time.offline_s,
            };
            const total = Object.values(seconds).reduce((sum, part) => sum + part, 0);
            if (total === 0) return <Empty>Nothing was recorded in this period.</Empty>;
            return (
              <Bars
                label="Time in each state"
                items={knownBars(
                  seconds,
                  (part) => `${format.duration(part)} · ${format.percent((100 * part) / total)}`,
                )}
              />
            );
          }}
        </Loaded>
      </Panel>
      <Panel title="Timeline">
        <PagedTable
          label="State timeline"
          path="states.timeline"
          filter={scope}
          empty="No states in this period."
          columns={[
            { title: 'State', cell: (row) => <StateBadge state={row.state} /> },
            { title: 'From', cell: (row) => format.dateTime(row.start_time) },
            {
              title: 'Until',
              wide: true,
              cell: (row) => (row.ongoing ? 'Now' : format.dateTime(row.end_time)),
            },
            { title: 'For', right: true, cell: (row) => format.duration(row.duration_s) },
          ]}
        />
      </Panel>
    </Stack>
  );
}
