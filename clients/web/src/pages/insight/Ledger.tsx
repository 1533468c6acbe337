import type { Statistics } from '@voltrail/client';
import { Panel, useApi, useFormat } from '../../kit';
import { EnergyFlow, type Share } from './EnergyFlow';
import { Note } from './Note';
import type { Scope, ScopeProps } from './VehiclePage';

const TITLE = 'Where the energy went';
/** Less would read as 0 kWh. */
const SHOWN_WH = 50;

/** A figure that went out of the battery, and its name when it is negative and so came in. */
type Line = [wh: number | null, color: string, out: string, back: string, note?: string | undefined];

function sharesOf(lines: Line[], sign: 1 | -1): Share[] {
  return lines.flatMap(([wh, color, out, back, note]) =>
    wh !== null && wh * sign >= SHOWN_WH ? { label: sign > 0 ? out : back, wh: wh * sign, color, note } : [],
  );
}

export function Ledger({ stats, scope }: { stats: Statistics; scope: Scope | undefined }) {
  const format = useFormat();
  const { ledger } = stats;
  if (!ledger)
    return (
      <Panel title={TITLE}>
        <Note>Choose a car to see this.</Note>
      </Panel>
    );
  const worth = (costs: Statistics['costs']) => (costs.length > 0 ? format.costs(costs) : undefined);
  const unseen = ledger.unseen_driving_wh ?? 0;
  const lines: Line[] = [
    [-(ledger.added_wh ?? 0), 'green', 'Charging', 'Charging'],
    [ledger.driving_wh, 'blue', 'Driving', 'Driving downhill'],
    [unseen, 'cyan', 'Unrecorded driving', 'Unrecorded driving'],
    [ledger.climate_wh, 'orange', 'Climate while parked', 'Climate', worth(ledger.climate_costs)],
    [ledger.sentry_wh, 'red', 'Sentry', 'Sentry', worth(ledger.sentry_costs)],
    [ledger.standby_wh, 'violet', 'Standby', 'Standby', worth(ledger.standby_costs)],
    [ledger.exported_wh, 'yellow', 'Powershare', 'Powershare', worth(ledger.exported_costs)],
    [ledger.stored_change_wh, 'teal', 'Still in the battery', 'Already in the battery'],
    [ledger.unexplained_wh - unseen, 'gray', 'Unexplained', 'Unexplained gain'],
  ];
  const uses = sharesOf(lines, 1);
  if (uses.length === 0) return null;
  const unheard = [ledger.sentry_wh === null && 'Sentry', ledger.climate_wh === null && 'the climate'].filter(
    Boolean,
  );
  const differs = (here: number | null, above: number | null) =>
    format.energy(here ?? 0) !== format.energy(above ?? 0);
  return (
    <Panel title={TITLE}>
      <EnergyFlow sources={sharesOf(lines, -1)} uses={uses} />
      {(differs(ledger.added_wh, stats.energy_added_wh) ||
        differs(ledger.driving_wh, stats.energy_used_wh)) && (
        <Note>
          These differ from the totals above, which count a drive or charge whole where it began. Here one
          that crosses the {stats.by}'s start or end is split, and a missing figure is read from the battery.
        </Note>
      )}
      {unheard.length > 0 && (
        <Note>
          {ledger.standby_wh === null
            ? 'What was on while parked is unknown.'
            : `The car did not report ${unheard.join(' or ')}, so any such use is in standby.`}
        </Note>
      )}
      {ledger.driving_costs.length > 0 && Boolean(ledger.unpriced_wh) && (
        <Note>The costs leave out energy whose price is unknown.</Note>
      )}
      {Boolean(ledger.range_lost_m) && (
        <Note>Parking took {format.distance(ledger.range_lost_m)} of range.</Note>
      )}
      {scope && <Drain scope={scope} />}
    </Panel>
  );
}

function Drain({ scope }: ScopeProps) {
  const format = useFormat();
  const drain = useApi('vampireDrain.stats', scope).data;
  // A parked car draws tens of watts, which kilowatts would round away.
  const rates = Object.entries({
    nothing: drain?.idle_drain_rate_w,
    Sentry: drain?.sentry_drain_rate_w,
    'the climate': drain?.climate_drain_rate_w,
  }).flatMap(([cause, watts]) => (watts == null ? [] : `${format.number(watts)} W with ${cause} on`));
  return rates.length > 0 && <Note>In stays of six hours or more it drew {rates.join(', ')}.</Note>;
}
