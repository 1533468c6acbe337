import { SECOND } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import { finishClaims, giveWayAtLocks } from './claims.sql.js';
import type { Pass, SetAside, StepResult, VehicleStep } from './step.js';

/**
 * Computes every step, then stores them all in one transaction with the end of the claims.
 * Gives the passes that a step set aside, of which nothing is stored.
 */
export async function runBatch(
  db: Sql,
  holder: string,
  steps: VehicleStep[],
  batch: Pass[],
): Promise<Pass[]> {
  let passes = batch;
  const setAside: SetAside = ({ vehicleId }) => {
    if (batch.length > 1) passes = passes.filter((pass) => pass.vehicleId !== vehicleId);
    return batch.length > 1;
  };
  const computed = new Map<VehicleStep, StepResult[]>();
  for (const step of steps) computed.set(step, await step.compute(passes, setAside));

  const wakeUps = [...computed.values()].flat();
  const next = passes.map(({ vehicleId, now }) => {
    const own = wakeUps.flatMap((result) => (result.vehicleId === vehicleId ? (result.wakeAt ?? []) : []));
    return {
      vehicle_id: vehicleId,
      // A second's margin keeps the vehicle due on a replica whose clock is a little behind.
      not_before: now - SECOND,
      wake_at: own.length > 0 ? Math.ceil(Math.min(...own)) : null,
    };
  });
  await db.transaction(async (tx) => {
    const held = await finishClaims(tx, holder, next);
    if (passes.length > 1) await giveWayAtLocks(tx);
    for (const [step, results] of computed) {
      const toStore = results.filter(({ vehicleId }) => held.has(vehicleId));
      if (toStore.length > 0) await step.store(tx, toStore);
    }
  });
  return batch.filter((pass) => !passes.includes(pass));
}
