import { DAY, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import type { Services } from '../../../platform/services.js';
import { editsOf } from './edits.js';
import { startingPoint } from './replay.js';
import { rulesFrom } from './rules.js';

/** The time before which the vehicle's signals are gone and its history is final. 0 without retention. */
export async function retainedFrom(sql: Sql, vehicleId: number): Promise<Micros> {
  const [work] = await sql.query<{ retained_from: Micros }>(
    'select retained_from from vehicle_work where vehicle_id = $1',
    [vehicleId],
  );
  return work?.retained_from ?? 0;
}

/** Does nothing while a pass, or a change that waits for one, reaches back before the checkpoint. */
function freezeBefore({ db }: Pick<Services, 'db'>, vehicleId: number, checkpointTs: Micros): Promise<void> {
  return db.transaction(async (tx) => {
    const frozen = await tx.query(
      `update vehicle_work set retained_from = $2
       where vehicle_id = $1 and retained_from < $2 and least(dirty_from, claimed_from, $2) = $2
         and exists (select from timeline_checkpoints where vehicle_id = $1 and ts = $2)
       returning vehicle_id`,
      [vehicleId, checkpointTs],
    );
    if (frozen.length === 0) return;
    await tx.query('delete from timeline_checkpoints where vehicle_id = $1 and ts < $2', [
      vehicleId,
      checkpointTs,
    ]);
  });
}

/** Deletes signals older than SIGNAL_RETENTION_DAYS. Drives, charges, gaps and states stay as they are. */
export async function enforceRetention(
  services: Pick<Services, 'db' | 'config' | 'clock' | 'signalLog'>,
  stopping?: AbortSignal,
): Promise<void> {
  const { db, config, clock, signalLog } = services;
  if (config.SIGNAL_RETENTION_DAYS === 0) return;
  const cutoff = clock.now() - config.SIGNAL_RETENTION_DAYS * DAY;
  const rules = rulesFrom(config);
  const vehicles = await db.query<{ id: number }>('select id from vehicles order by id');
  await forEachSettled(vehicles, { nameOf: nameVehicle, stopping }, async ({ id }) => {
    // An import that is under way may still bring what comes before.
    if ((await db.query(`select from imports where status = 'running' limit 1`)).length > 0) return;
    const edits = await editsOf(db, id);
    let start = await startingPoint(db, id, rules, edits, cutoff);
    // The trailing checkpoint is replaced as soon as the car speaks again.
    if (start?.is_trailing) start = await startingPoint(db, id, rules, edits, start.ts - 1);
    if (start) await freezeBefore(services, id, start.ts);
    const horizon = await retainedFrom(db, id);
    if (horizon > 0) await signalLog.expire(id, horizon);
  });
}
