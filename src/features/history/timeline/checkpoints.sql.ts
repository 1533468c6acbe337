import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { idsOf } from '../../../signals/index.js';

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

type Found = Promise<(Checkpoint & { vehicle_id: number })[]>;

/** For each vehicle, the last of this version. */
export function checkpointsAtOrBefore(
  sql: Sql,
  version: string,
  asks: readonly { vehicleId: number; ts: Micros }[],
): Found {
  return sql.query(
    `select found.* from unnest($1::int[], $2::bigint[]) asked (car, until), lateral (
       select vehicle_id, ts, state, is_trailing from timeline_checkpoints
       where vehicle_id = car and version = $3 and ts <= until order by ts desc limit 1
     ) found`,
    [idsOf(asks), asks.map(({ ts }) => ts), version],
  );
}

/** Where history starts once retention has deleted the signals before it, whatever thresholds made it. */
export function retentionCheckpoints(sql: Sql, vehicleIds: number[]): Found {
  return sql.query(
    `select vehicle_id, ts, state, is_trailing from timeline_checkpoints join vehicle_work using (vehicle_id)
     where vehicle_id = any($1) and ts = retained_from`,
    [vehicleIds],
  );
}

export async function replaceCheckpoints(
  tx: Sql,
  version: string,
  replacements: readonly { vehicleId: number; stretch: Stretch; checkpoints: Checkpoint[] }[],
): Promise<void> {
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
  const rows = replacements.flatMap(({ vehicleId, checkpoints }) =>
    checkpoints.map((checkpoint) => ({ vehicle_id: vehicleId, version, ...checkpoint })),
  );
  if (rows.length === 0) return;
  await tx.query(
    'insert into timeline_checkpoints select * from json_populate_recordset(null::timeline_checkpoints, $1)',
    [JSON.stringify(rows)],
  );
}
