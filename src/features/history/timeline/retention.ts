import { LockMode } from '@mikro-orm/postgresql';
import { DAY, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import { listVehicleIds, retainFrom, VehicleWorkEntity } from '../../../signals/index.js';
import { CheckpointEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Checkpoint } from './checkpoints.sql.js';
import { editsOf } from './edits.sql.js';
import { retentionHolds } from './hooks.js';
import { startingPoints } from './replay.js';
import { rulesFrom } from './rules.js';

/** The time before which the vehicle's signals are gone and its history is final. 0 without retention. */
export async function retainedFrom(sql: Sql, vehicle_id: number): Promise<Micros> {
  return (await sql.em().findOne(VehicleWorkEntity, { vehicle_id }))?.retained_from ?? 0;
}

function freezeBefore(db: Sql, vehicle_id: number, ts: Micros): Promise<void> {
  return db.transaction(async (tx) => {
    const em = tx.em();
    // No pass can be stored meanwhile, and replace the checkpoint.
    await em.findOne(VehicleWorkEntity, { vehicle_id }, { lockMode: LockMode.PESSIMISTIC_WRITE });
    if ((await em.count(CheckpointEntity, { vehicle_id, ts })) > 0 && (await retainFrom(tx, vehicle_id, ts)))
      await em.nativeDelete(CheckpointEntity, { vehicle_id, ts: { $lt: ts } });
  });
}

/** Deletes signals older than SIGNAL_RETENTION_DAYS. Drives, charges, gaps and states stay as they are. */
export async function enforceRetention(
  { db, config, clock, signalLog, offers }: Needs<'db' | 'config' | 'clock' | 'signalLog' | 'offers'>,
  stopping?: AbortSignal,
): Promise<void> {
  if (config.SIGNAL_RETENTION_DAYS === 0) return;
  const cutoff = clock.now() - config.SIGNAL_RETENTION_DAYS * DAY;
  const rules = rulesFrom(config);
  const vehicles = (await listVehicleIds(db, null)).map((id) => ({ id }));
  await forEachSettled(vehicles, { nameOf: nameVehicle, stopping }, async ({ id }) => {
    for (const holds of offers.of(retentionHolds)) if (await holds()) return;
    const edits = (await editsOf(db, [id]))(id);
    const startAt = async (ts: Micros): Promise<Checkpoint | undefined> =>
      (await startingPoints(db, rules, [{ vehicleId: id, ts, edits }])).get(id);
    let start = await startAt(cutoff);
    // The trailing checkpoint is replaced as soon as the car speaks again.
    if (start?.is_trailing) start = await startAt(start.ts - 1);
    if (start) await freezeBefore(db, id, start.ts);
    const horizon = await retainedFrom(db, id);
    if (horizon > 0) await signalLog.expire(id, horizon);
  });
}
