import { HOUR, MINUTE, SECOND, toMicros } from '../../../domain/time.js';
import { restored } from '../../../platform/bus/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { markDirty } from '../../../signals/index.js';
import { timelineChanged } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { type Alerts, watchesHealth } from './alerts.js';

const NUDGES = 'alert-nudges';

/** Gives a pass to cars whose rules have news that is not a signal: a start, a new member, health, a drive. */
export function alertUpkeep(
  { bus, clock, db, scheduler }: Needs<'bus' | 'clock' | 'db' | 'scheduler'>,
  alerts: Alerts,
): RecurringJob[] {
  const known = new Map<number, string>();
  bus.subscribe(restored, () => known.clear());
  bus.subscribe(timelineChanged, (changes) => {
    for (const { kind, row } of changes) {
      if (kind !== 'drive' || !row.ended_at || toMicros(row.ended_at) < clock.now() - HOUR) continue;
      alerts.overdue.add(row.vehicle_id);
      scheduler.wake(NUDGES);
    }
  });

  async function markChanged(): Promise<void> {
    alerts.forget();
    const changed = new Map<number, string>();
    for (const [id, rules] of await alerts.byVehicle()) {
      const health = rules.some(watchesHealth) ? (await alerts.health.get(null))(id) : null;
      const digest = JSON.stringify([rules.map((rule) => [rule.id, rule.revision]), health]);
      if (known.get(id) !== digest) changed.set(id, digest);
    }
    if (changed.size > 0) await markDirty(db, [...changed.keys()], clock.now());
    for (const [id, digest] of changed) known.set(id, digest);
  }

  async function markOverdue(): Promise<void> {
    if (alerts.overdue.size === 0) return;
    const rules = await alerts.byVehicle();
    const ids = [...alerts.overdue].filter((id) => rules.has(id));
    alerts.overdue.clear();
    if (ids.length > 0) await markDirty(db, ids, clock.now());
  }

  return [
    { name: 'alert-upkeep', every: MINUTE, run: markChanged },
    { name: NUDGES, every: SECOND, run: markOverdue },
  ];
}
