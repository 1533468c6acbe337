import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import { idsOf } from '../../../signals/index.js';
import type { Stretch } from './checkpoints.sql.js';
import { KINDS, type Kind, type Rows, TABLES } from './schema.js';

export interface RecordQuery extends Period {
  vehicle_id?: number | undefined;
  limit: number;
  offset?: number;
}

export interface OwnedRecord extends Pick<Rows[Kind], 'id' | 'vehicle_id' | 'started_at' | 'ended_at'> {
  kind: Kind;
  digest: string;
}

const OWNED = KINDS.map(
  (kind) => `select '${kind}' as kind, vehicle_id, id, digest, started_at, ended_at from ${TABLES[kind]}
    where vehicle_id = car and ((settled_at >= since and settled_at < until) or (settled_at is null and to_end))`,
).join(' union all ');

/** A pass owns the records that were settled within its stretch, and the unsettled ones if it read to the end. */
export function ownedRecords(
  tx: Sql,
  passes: readonly { vehicleId: number; stretch: Stretch }[],
): Promise<OwnedRecord[]> {
  // The offset keeps the select a loop over its indexes, whatever the planner guesses about the cars.
  return tx.query(
    `select owned.* from unnest($1::int[], $2::bigint[], $3::bigint[], $4::boolean[]) pass (car, since, until, to_end),
     lateral (${OWNED} offset 0) owned`,
    [
      idsOf(passes),
      passes.map(({ stretch }) => stretch.from),
      passes.map(({ stretch }) => stretch.to ?? Number.MAX_SAFE_INTEGER),
      passes.map(({ stretch }) => stretch.to === null),
    ],
  );
}

/** A row without an id is new. All have the same columns. */
export async function upsertRecords<K extends Kind>(tx: Sql, kind: K, rows: object[]): Promise<Rows[K][]> {
  if (!rows[0]) return [];
  const table = TABLES[kind];
  const names = Object.keys(rows[0]).filter((name) => name !== 'id' && name !== 'vehicle_id');
  return tx.query(
    `insert into ${table} (id, vehicle_id, ${names.join()})
     select coalesce(id, nextval(pg_get_serial_sequence('${table}', 'id'))), vehicle_id, ${names.join()}
     from json_populate_recordset(null::${table}, $1)
     on conflict (id, vehicle_id) do update set ${names.map((name) => `${name} = excluded.${name}`).join()}
     returning *`,
    [JSON.stringify(rows)],
  );
}

export async function deleteRecords(tx: Sql, kind: Kind, rows: OwnedRecord[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(`delete from ${TABLES[kind]} where vehicle_id = any($1) and id = any($2)`, [
    [...new Set(rows.map(({ vehicle_id }) => vehicle_id))],
    rows.map(({ id }) => id),
  ]);
}

/** A page for each query, which names its vehicle. */
export async function pagesPerVehicle<K extends Kind>(
  db: Sql,
  kind: K,
  queries: readonly RecordQuery[],
): Promise<Rows[K][][]> {
  const rows = await db.query<Rows[K] & { position: number }>(
    `select wanted.position, found.* from json_to_recordset($1)
       as wanted (position int, vehicle_id int, "from" timestamptz, "to" timestamptz, "limit" int, "offset" int),
     lateral (
       select * from ${TABLES[kind]}
       where vehicle_id = wanted.vehicle_id and started_at >= wanted."from" and started_at < wanted."to"
       order by started_at desc limit wanted."limit" offset wanted."offset"
     ) found`,
    [JSON.stringify(queries.map((query, position) => ({ ...query, ...periodBounds(query), position })))],
  );
  const lists = queries.map((): Rows[K][] => []);
  for (const row of rows) lists[row.position]?.push(row);
  return lists;
}

/** Null stands for every vehicle. */
export function fleetPage<K extends Kind>(
  db: Sql,
  kind: K,
  vehicleIds: number[] | null,
  query: RecordQuery,
): Promise<Rows[K][]> {
  const { from, to } = periodBounds(query);
  return db.query(
    `select * from ${TABLES[kind]}
     where ($1::int[] is null or vehicle_id = any($1)) and started_at >= $2 and started_at < $3
     order by started_at desc, id desc limit $4 offset $5`,
    [vehicleIds, from, to, query.limit, query.offset],
  );
}

export async function recordsById<K extends Kind>(
  db: Sql,
  kind: K,
  ids: readonly number[],
): Promise<(Rows[K] | undefined)[]> {
  const rows = await db.query<Rows[K]>(`select * from ${TABLES[kind]} where id = any($1)`, [ids]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}
