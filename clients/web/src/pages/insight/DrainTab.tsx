import { Stack, Text } from '@mantine/core';
import { Bars } from '../../charts';
import { Loaded, PagedTable, Panel, Stats, useApi, useFormat } from '../../kit';
import { knownBars } from './knownBars';
import type { ScopeProps } from './VehiclePage';

export function DrainTab({ scope }: ScopeProps) {
  const format = useFormat();
  const totals = useApi('vampireDrain.stats', scope);
  // A parked car draws tens of watts, which kilowatts would round away.
  const watts = (power: number | null): string => (power === null ? '–' : `${format.number(power, 0)} W`);
  return (
    <Stack>
      <Loaded query={totals}>
        {(stats) => {
          const causes = knownBars(
            {
              'Sentry on': stats.sentry_drain_rate_w,
              'Climate on': stats.climate_drain_rate_w,
              'Nothing on': stats.idle_drain_rate_w,
            },
            watts,
          );
          return (
            <Stack>
              <Stats
                items={[
                  { label: 'Lost in long stays', value: format.energy(stats.total_energy_lost_wh) },
                  { label: 'Range lost', value: format.distance(stats.total_range_lost_m) },
                  { label: 'Average drain', value: watts(stats.avg_drain_rate_w) },
                  { label: 'Worst stay', value: format.energy(stats.worst_drain_wh) },
                  { label: 'Stays', value: format.number(stats.total_events, 0) },
                ]}
              />
              <Text size="sm" c="dimmed">
                This tab counts stays of six hours or more.
                {stats.short_events > 0 &&
                  ` It leaves out ${format.count(stats.short_events, 'shorter stay')}`}
                {stats.short_events > 0 &&
                  (stats.short_energy_lost_wh === null
                    ? '.'
                    : `, which lost ${format.energy(stats.short_energy_lost_wh)}.`)}{' '}
                The Ledger tab counts every stay.
              </Text>
              {causes.length > 0 && (
                <Panel title="Drain by what was on">
                  <Bars label="Drain by what was on" items={causes} />
                </Panel>
              )}
            </Stack>
          );
        }}
      </Loaded>
      <Panel title="Parked stays">
        <PagedTable
          label="Parked stays"
          path="vampireDrain.list"
          filter={scope}
          empty="No parked stays in this period."
          columns={[
            { title: 'From', cell: (stay) => format.dateTime(stay.start_time) },
            { title: 'For', cell: (stay) => format.duration(stay.duration_s) },
            {
              title: 'Battery',
              wide: true,
              cell: (stay) =>
                `${format.percent(stay.start_battery_level)} → ${format.percent(stay.end_battery_level)}`,
            },
            { title: 'Sentry', wide: true, cell: (stay) => format.duration(stay.sentry_on_s) },
            { title: 'Climate', wide: true, cell: (stay) => format.duration(stay.climate_on_s) },
            {
              title: 'Range lost',
              right: true,
              wide: true,
              cell: (stay) => format.distance(stay.range_lost_m),
            },
            { title: 'Lost', right: true, cell: (stay) => format.energy(stay.energy_lost_wh) },
            { title: 'Rate', right: true, cell: (stay) => watts(stay.drain_rate_w) },
          ]}
        />
      </Panel>
    </Stack>
  );
}
