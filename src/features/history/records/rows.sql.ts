import type { EntitySchema, LockMode } from '@mikro-orm/postgresql';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { idsOf } from '../../../signals/index.js';
import { ChargeEntity, DriveEntity, GapEntity } from '../entities.js';
import type { Stretch } from '../timeline/checkpoints.sql.js';
import { KINDS, type Rows, TABLES } from '../timeline/schema.js';

// Reads and writes of many records at once, for which entities would cost too much.

export const ENTITIES = { drive: DriveEntity, charge: ChargeEntity, gap: GapEntity };
export type Kind = keyof typeof ENTITIES;
export type RecordRow<K extends Kind> = RowOf<(typeof ENTITIES)[K]>;

/** What a charge holds of Tesla's bills. They are written together. */
export const BILLED = [
  'billed_cost',
  'billed_currency',
  'billed_site_name',
  'billed_energy_wh',
  'billed_fees',
] as const;
export type Billed = Pick<RecordRow<'charge'>, (typeof BILLED)[number]>;

/** The columns that the timeline's rules leave to users and to later modules. */
const ADDED = {
  drive: [
    ...(['start_place', 'end_place', 'end_place_key', 'notes', 'tags'] as const),
    ...(['purpose', 'purpose_source', 'driver', 'driver_source'] as const),
  ],
  gap: ['start_place', 'end_place'],
  charge: [
    ...(['place', 'cost', 'currency', 'cost_source', 'cost_note', 'imported_cost'] as const),
    ...(['manual_cost', 'manual_currency'] as const),
    ...BILLED,
  ],
} as const;

export type Added<K extends Kind> = Partial<
  Pick<RecordRow<K>, (typeof ADDED)[K][number] & keyof RecordRow<K>>
>;

/** Every row names the same columns. One with a digest is skipped if the record's has changed since. */
export async function writeColumns<K extends Kind>(
  sql: Sql,
  kind: K,
  vehicleId: number,
  rows: (Added<K> & { id: number; digest?: string })[],
): Promise<void> {
  const names = [...ADDED[kind]].filter((name) => name in (rows[0] ?? {}));
  if (names.length === 0) return;
  const [stored, given] = ['stored', 'given'].map((row) => names.map((name) => `${row}.${name}`).join());
  await sql.query(
    `update ${TABLES[kind]} stored set (${names.join()}) = row(${given})
     from json_populate_recordset(null::${TABLES[kind]}, $2) given
     where stored.vehicle_id = $1 and stored.id = given.id and stored.digest = coalesce(given.digest, stored.digest)
       and (${stored}) is distinct from (${given})`,
    [vehicleId, JSON.stringify(rows)],
  );
}

/** Oldest first by default. The ORM words the statement, but makes no entities of the rows. */
export function findRows<K extends Kind>(
  sql: Sql,
  kind: K,
  where: object,
  { limit, lockMode, order = 'asc' }: { limit?: number; lockMode?: LockMode; order?: 'asc' | 'desc' },
): Promise<RecordRow<K>[]> {
  const select = sql.em().qb(ENTITIES[kind] as EntitySchema);
  select
    .select('*')
    .where(where)
    .orderBy({ started_at: order, id: order })
    .limit(limit)
    .setLockMode(lockMode);
  return sql.query(select.getFormattedQuery());
}

export interface OwnedRecord extends Pick<Rows[keyof Rows], 'id' | 'vehicle_id' | 'started_at' | 'ended_at'> {
  kind: keyof Rows;
  digest: string;
  settled: boolean;
}

const OWNED = KINDS.map(
  (kind) => `select '${kind}' as kind, vehicle_id, id, digest, started_at, ended_at,
    settled_at is not null as settled from ${TABLES[kind]}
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
export async function upsertRecords<K extends keyof Rows>(
  tx: Sql,
  kind: K,
  rows: object[],
): Promise<Rows[K][]> {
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

export async function deleteRecords(tx: Sql, kind: keyof Rows, rows: OwnedRecord[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(`delete from ${TABLES[kind]} where vehicle_id = any($1) and id = any($2)`, [
    [...new Set(rows.map(({ vehicle_id }) => vehicle_id))],
    rows.map(({ id }) => id),
  ]);
}

export async function recordsById<K extends keyof Rows>(
  db: Sql,
  kind: K,
  ids: readonly number[],
): Promise<(Rows[K] | undefined)[]> {
  const rows = await db.query<Rows[K]>(`select * from ${TABLES[kind]} where id = any($1)`, [ids]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}
