import { type Micros, SECOND } from '../../domain/time.js';
import type { Database } from '../../platform/database/index.js';
import { finishClaims } from './claims.js';
import type { StepResult } from './step.js';

/** A pass whose steps have all run, and which has written nothing yet. */
export interface Computed {
  vehicleId: number;
  now: Micros;
  results: StepResult[];
}

/**
 * A convoy locks several vehicles' rows in no fixed order, and holds up their ingest while it waits. So it gives
 * way well before PostgreSQL would look for a deadlock, and perhaps end a user's request instead.
 */
const CONVOY_PATIENCE_MS = 200;

function nextWake(results: StepResult[]): Micros | null {
  const wakeUps = results.flatMap(({ wakeAt }) => (wakeAt === null ? [] : [Math.ceil(wakeAt)]));
  return wakeUps.length > 0 ? Math.min(...wakeUps) : null;
}

/** Stores the passes in one transaction with the end of their claims, then announces what changed. */
export async function commitPasses(db: Database, holder: string, passes: readonly Computed[]): Promise<void> {
  const announcements: (() => void)[] = [];
  await db.transaction(async (tx) => {
    const held = await finishClaims(
      tx,
      holder,
      passes.map(({ vehicleId, now, results }) => ({
        vehicle_id: vehicleId,
        // A second's margin keeps the vehicle due on a replica whose clock is a little behind.
        not_before: now - SECOND,
        wake_at: nextWake(results),
      })),
    );
    if (passes.length > 1) await tx.query(`set local lock_timeout = ${CONVOY_PATIENCE_MS}`);
    const writes = passes
      .filter(({ vehicleId }) => held.has(vehicleId))
      .map(async ({ results }) => {
        for (const result of results) announcements.push(await result.commit(tx));
      });
    // A rollback must not overtake the other vehicles' writes.
    await Promise.all(writes).finally(() => Promise.allSettled(writes));
  });
  for (const announce of announcements) announce();
}
