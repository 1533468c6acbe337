import type { Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';

/** The timeline's state, as JSON, after every sample before `ts`. */
export interface Checkpoint {
  ts: Micros;
  state: string;
  /** Each vehicle has one that follows its newest samples. The others lie on a fixed grid and stay. */
  is_trailing: boolean;
}

/** The stretch of the log that a pass read. Open-ended when `to` is null. */
export interface Stretch {
  from: Micros;
  to: Micros | null;
}

export async function checkpointAtOrBefore(
  sql: Sql,
  vehicleId: number,
  version: string,
  ts: Micros,
): Promise<Checkpoint | undefined> {
  const [checkpoint] = await sql.query<Checkpoint>(
    `select ts, state, is_trailing from timeline_checkpoints
     where vehicle_id = $1 and version = $2 and ts <= $3 order by ts desc limit 1`,
    [vehicleId, version, ts],
  );
  return checkpoint;
}

/** Where history starts once retention has deleted the signals before it, whatever thresholds made it. */
export async function retentionCheckpoint(sql: Sql, vehicleId: number): Promise<Checkpoint | undefined> {
  const [checkpoint] = await sql.query<Checkpoint>(
    `select ts, state, is_trailing from timeline_checkpoints join vehicle_work using (vehicle_id)
     where vehicle_id = $1 and ts = retained_from`,
    [vehicleId],
  );
  return checkpoint;
}

export async function replaceCheckpoints(
  tx: Sql,
  vehicleId: number,
  version: string,
  { from, to }: Stretch,
  checkpoints: Checkpoint[],
): Promise<void> {
  const hasTrailing = checkpoints.some(({ is_trailing }) => is_trailing);
  await tx.query(
    `delete from timeline_checkpoints
     where vehicle_id = $1 and ((ts > $2 and ts < $3) or (is_trailing and $4))`,
    [vehicleId, from, to ?? Number.MAX_SAFE_INTEGER, hasTrailing],
  );
  if (checkpoints.length === 0) return;
  await tx.query(
    `insert into timeline_checkpoints (vehicle_id, version, ts, state, is_trailing)
     select $1, $2, * from json_to_recordset($3) as given (ts bigint, state text, is_trailing boolean)`,
    [vehicleId, version, JSON.stringify(checkpoints)],
  );
}
