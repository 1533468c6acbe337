import { SegmentedControl, Stack, Text } from '@mantine/core';
import { DataTable, Empty, Loaded, Panel, Stats, useApi, useFormat, useParam } from '../../kit';
import { monthName } from './calendar';
import { EnergyFlow, type Share } from './EnergyFlow';
import type { ScopeProps } from './VehiclePage';

/** A figure that went out of the battery, and its name when it is negative and so came in. */
type Line = [wh: number | null, color: string, out: string, back: string, note?: string | undefined];

function sharesOf(lines: Line[], sign: 1 | -1): Share[] {
  return lines.flatMap(([wh, color, out, back, note]) =>
    wh !== null && wh * sign > 0 ? { label: sign > 0 ? out : back, wh: wh * sign, color, note } : [],
  );
}

const UNITS = [
  { value: 'month', label: 'By month' },
  { value: 'day', label: 'By day' },
];

export function LedgerTab({ scope }: ScopeProps) {
  const format = useFormat();
  const [unit, choose] = useParam('by', 'month');
  const by = unit === 'day' ? 'day' : 'month';
  const query = useApi('energyLedger.vehicle', { ...scope, by });
  const worth = (costs: { currency: string; amount: number }[]) =>
    costs.length > 0 ? format.costs(costs) : undefined;
  return (
    <Loaded query={query}>
      {(ledger) => {
        const unseen = ledger.unseen_driving_wh ?? 0;
        const lines: Line[] = [
          [-(ledger.added_wh ?? 0), 'green', 'Charging', 'Charging', worth(ledger.costs)],
          [ledger.driving_wh, 'blue', 'Driving', 'Driving downhill', worth(ledger.driving_costs)],
          [unseen, 'cyan', 'Unrecorded driving', 'Unrecorded driving'],
          [ledger.climate_wh, 'orange', 'Climate while parked', 'Climate', worth(ledger.climate_costs)],
          [ledger.sentry_wh, 'red', 'Sentry', 'Sentry', worth(ledger.sentry_costs)],
          [ledger.standby_wh, 'violet', 'Standby', 'Standby', worth(ledger.standby_costs)],
          [ledger.exported_wh, 'yellow', 'Powershare', 'Powershare', worth(ledger.exported_costs)],
          [ledger.stored_change_wh, 'teal', 'Still in the battery', 'Already in the battery'],
          [ledger.unexplained_wh - unseen, 'gray', 'Unexplained', 'Unexplained gain'],
        ];
        const uses = sharesOf(lines, 1);
        if (uses.length === 0) return <Empty>No energy was recorded in this period.</Empty>;
        const unheard = [
          ledger.sentry_wh === null && 'Sentry',
          ledger.climate_wh === null && 'the climate',
        ].filter(Boolean);
        return (
          <Stack>
            <Panel title="Where the energy went">
              <EnergyFlow sources={sharesOf(lines, -1)} uses={uses} />
              {unheard.length > 0 && (
                <Text size="sm" c="dimmed">
                  {ledger.standby_wh === null
                    ? 'What was on while the car was parked is unknown for this period.'
                    : `The car did not report ${unheard.join(' or ')}, so any such use is in standby.`}
                </Text>
              )}
              {ledger.driving_costs.length > 0 && Boolean(ledger.unpriced_wh) && (
                <Text size="sm" c="dimmed">
                  The costs leave out {format.energy(ledger.unpriced_wh)} whose price is unknown.
                </Text>
              )}
            </Panel>
            <Stats
              items={[
                { label: 'Range lost while parked', value: format.distance(ledger.range_lost_m) },
                {
                  label: 'Charging losses',
                  value: format.energy(ledger.charging_loss_wh),
                  hint: 'Never reached the battery',
                },
              ]}
            />
            <Panel title="Over time">
              <SegmentedControl
                aria-label="Period"
                w="fit-content"
                data={UNITS}
                value={by}
                onChange={choose}
              />
              <DataTable
                label="Energy over time"
                rows={ledger.periods.toReversed()}
                columns={[
                  {
                    title: by === 'day' ? 'Day' : 'Month',
                    cell: ({ date }) => (by === 'day' ? format.date(date) : monthName(date.slice(0, 7))),
                  },
                  ...(
                    [
                      ['Added', 'added_wh', false],
                      ['Driving', 'driving_wh', false],
                      ['Climate', 'climate_wh', true],
                      ['Sentry', 'sentry_wh', true],
                      ['Standby', 'standby_wh', true],
                      ...(ledger.exported_wh ? ([['Powershare', 'exported_wh', true]] as const) : []),
                      ['Stored', 'stored_change_wh', true],
                      ['Unexplained', 'unexplained_wh', true],
                    ] as const
                  ).map(([title, figure, wide]) => ({
                    title,
                    wide,
                    right: true,
                    cell: (period: (typeof ledger.periods)[number]) => format.energy(period[figure]),
                  })),
                ]}
              />
            </Panel>
          </Stack>
        );
      }}
    </Loaded>
  );
}
