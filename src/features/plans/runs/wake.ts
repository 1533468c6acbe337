import { defineTopic } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { GeofenceEntity } from '../../places/index.js';
import type { PriceChange } from '../../prices/index.js';
import { PlanRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';

/** The queue job that looks after one car's plans, by its id. */
export const RUNNER = 'charge-plans';

/** Of runs: under way, or ended with something still to undo. A car has at most one. */
export const UNFINISHED = { memory: { $ne: null } };

export const plansChanged = defineTopic('plansChanged');

/** Call in the transaction that writes a plan. */
export async function wakeAfterEdit(
  { queue, bus }: Needs<'queue' | 'bus'>,
  tx: Sql,
  vehicleIds: number[],
): Promise<void> {
  await queue.add(tx, RUNNER, vehicleIds);
  tx.afterCommit(() => bus.publish(plansChanged));
}

/** Has the cars that are plugged in there under a plan look again. */
export async function wakePlansAt(
  { queue }: Needs<'queue'>,
  tx: Sql,
  geofence_id: number | number[],
): Promise<void> {
  const runs = await tx.em().find(PlanRunEntity, { ...UNFINISHED, geofence_id, ended_at: null });
  const vehicleIds = runs.map(({ vehicle_id }) => vehicle_id);
  await queue.add(tx, RUNNER, vehicleIds);
}

export async function wakeForPrices(
  needs: Needs<'db' | 'queue' | 'clock'>,
  change: PriceChange,
): Promise<void> {
  if (change.to <= needs.clock.now()) return;
  const places = await needs.db.em().find(GeofenceEntity, { price_feed_id: change.feedId });
  await wakePlansAt(
    needs,
    needs.db,
    places.map(({ id }) => id),
  );
}

/** For changes that may concern any run, and for a restore, since a backup holds no jobs. */
export async function wakeAllRuns({ db, queue }: Needs<'db' | 'queue'>): Promise<void> {
  const runs = await db.em().find(PlanRunEntity, UNFINISHED);
  await queue.add(
    db,
    RUNNER,
    runs.map(({ vehicle_id }) => vehicle_id),
  );
}
