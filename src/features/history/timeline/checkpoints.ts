import type { Micros } from '../../../domain/time.js';
import { gatheredRead, gatheredWrite, type Sql } from '../../../platform/database/index.js';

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
  const [checkpoint] = await gatheredRead<Checkpoint>(
    sql,
    `select ts, state, is_trailing from timeline_checkpoints
     where vehicle_id = $1::int and version = $2::text and ts <= $3::bigint order by ts desc limit 1`,
    [vehicleId, version, ts],
  );
  return checkpoint;
}

/** Where history starts once retention has deleted the signals before it, whatever thresholds made it. */
export async function retentionCheckpoint(sql: Sql, vehicleId: number): Promise<Checkpoint | undefined> {
  const [checkpoint] = await gatheredRead<Checkpoint>(
    sql,
    `select ts, state, is_trailing from timeline_checkpoints join vehicle_work using (vehicle_id)
     where vehicle_id = $1::int and ts = retained_from`,
    [vehicleId],
  );
  return checkpoint;
}

interface Replacement {
  vehicleId: number;
  version: string;
  stretch: Stretch;
  checkpoints: Checkpoint[];
}

export const replaceCheckpoints = gatheredWrite<Replacement>(async (tx, replacements) => {
  const stretches = replacements.map(({ vehicleId, stretch, checkpoints }) => ({
    id: vehicleId,
    after: stretch.from,
    before: stretch.to ?? Number.MAX_SAFE_INTEGER,
    has_trailing: checkpoints.some(({ is_trailing }) => is_trailing),
  }));
  await tx.query(
    `delete from timeline_checkpoints where ctid = any(array(
       select old.ctid from json_to_recordset($1) as stretch (id int, after bigint, before bigint, has_trailing boolean),
       lateral (
         select ctid from timeline_checkpoints where vehicle_id = stretch.id and ts > after and ts < before
         union all select ctid from timeline_checkpoints where vehicle_id = stretch.id and is_trailing and has_trailing
         offset 0
       ) old))`,
    [JSON.stringify(stretches)],
  );
  const rows = replacements.flatMap(({ vehicleId, version, checkpoints }) =>
    checkpoints.map((checkpoint) => ({ vehicle_id: vehicleId, version, ...checkpoint })),
  );
  if (rows.length === 0) return;
  await tx.query(
    'insert into timeline_checkpoints select * from json_populate_recordset(null::timeline_checkpoints, $1)',
    [JSON.stringify(rows)],
  );
});
