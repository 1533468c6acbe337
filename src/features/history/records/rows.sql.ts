import type { EntitySchema, LockMode } from '@mikro-orm/postgresql';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { periodBounds } from '../../../platform/procedure/index.js';
import { ChargeEntity, DriveEntity, GapEntity } from '../entities.js';
import type { DriveSelection } from '../logbook/schema.js';
import { type Drive, TABLES } from '../timeline/schema.js';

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
  drive: ['start_place', 'end_place', 'end_place_key', 'notes', 'tags', 'purpose'],
  gap: ['start_place', 'end_place'],
  charge: [
    ...(['place', 'cost', 'currency', 'cost_source', 'imported_cost'] as const),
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

/** Newest first. Null is every vehicle. */
export function findDrives<Name extends keyof Drive = keyof Drive>(
  db: Sql,
  vehicleIds: number[] | null,
  { tag, purpose, classified, limit, offset, ...period }: DriveSelection,
  columns?: readonly Name[],
): Promise<Pick<Drive, Name>[]> {
  const { from, to } = periodBounds(period);
  return db.query(
    `select ${columns?.join() ?? '*'} from drives
     where ($1::int[] is null or vehicle_id = any($1)) and started_at >= $2 and started_at < $3
       and ($4::text is null or (tags <> '{}' and tags @> array[$4::text]))
       and ($5::text is null or purpose = $5) and ($6::boolean is null or (purpose is not null) = $6)
     order by started_at desc, id desc limit $7 offset $8`,
    [vehicleIds, from, to, tag, purpose, classified, limit, offset],
  );
}
