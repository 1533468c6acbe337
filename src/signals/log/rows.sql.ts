import { codeOf } from '../../domain/errors.js';
import type { Sample, SignalValue } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import { isDeadlock, type Sql } from '../../platform/database/index.js';
import { float8Array, int4Array, int8Array, jsonbArray, textArray } from './binary-array.js';
import type { Entry } from './chunk/codec.js';
import { walkFields } from './fields.sql.js';
import type { AppendResult, ByField, ReadLimits, VehicleRead, VehicleSample } from './log.js';

// The newest part of the log, with a row per signal. Each read also tells the vehicle's `packed_until` as
// of the same snapshot: whatever is earlier is in chunks, and stays there.

interface Row {
  field: string;
  ts: Micros;
  number: number | null;
  data: SignalValue;
}

/** A row of an outer join from the vehicle: its other columns are null when nothing was found. */
type Joined<Found> = { packed_until: Micros } & (Found | { field: null });

const BATCH = `unnest($1::int[], $2::text[], $3::bigint[], $4::float8[], $5::jsonb[])
  with ordinality as batch (vehicle_id, field, ts, number, data, position)`;

const MARK_DIRTY = `on conflict (vehicle_id) do update set
  dirty_from = least(work.dirty_from, excluded.dirty_from),
  dirty_to = greatest(work.dirty_to, excluded.dirty_to),
  rows_from = least(work.rows_from, excluded.rows_from)`;

// The key-share lock makes a concurrent deletion or packing wait, so that it leaves no signal behind.
const append = (onConflict: string): string => `
  with alive as (select id, packed_until from vehicles where id = any($6::int[]) order by id for key share),
  stored as (
    insert into signals (vehicle_id, field, ts, number, data, source)
    select vehicle_id, field, ts, number, data, $7 from ${BATCH}
    join alive on id = vehicle_id and ts >= packed_until order by vehicle_id, position
    ${onConflict}
    returning vehicle_id, ts
  ),
  marked as (
    insert into vehicle_work as work (vehicle_id, dirty_from, dirty_to, rows_from)
    select vehicle_id, min(ts), max(ts), min(ts) from stored group by vehicle_id order by vehicle_id
    ${MARK_DIRTY}
  )
  select (select count(*) from stored) as stored,
    array(select unnest($6::int[]) except select id from alive) as "missingVehicles",
    (select json_object_agg(id, packed_until) from alive where packed_until > $8) as "packedUntil"`;

const APPEND = append('on conflict do nothing');
/** Searches the index once for each row, not twice, but fails on a duplicate. */
const APPEND_NEW = append('');
const UNIQUE_VIOLATION = '23505';
/** Only a backlog is worth the gamble, and only while the large batches before it had no duplicates. */
const LARGE_BATCH = 1_000;
const WARY_BATCHES = 50;
const wariness = new WeakMap<Sql, number>();

/** The duplicates that differ from the row that stays, or whose place another import holds. */
const DUPLICATES = `
  select position - 1 as index, differs, spare from ${BATCH},
  lateral (
    select (kept.number, kept.data) is distinct from (batch.number, batch.data) as differs,
      kept.source > 0 and kept.source <> $6 as spare
    from signals kept
    where (kept.vehicle_id, kept.field, kept.ts) = (batch.vehicle_id, batch.field collate "C", batch.ts)
    limit 1
  ) held where differs or spare`;

const OF_FIELD = 'from signals where vehicle_id = $1::int and field = wanted collate "C"';
const DEADLOCK_RETRIES = 3;
const PACKED_PER_FIELD = 4_096;

function toColumns(samples: readonly VehicleSample[]): unknown[] {
  return [
    int4Array(samples.map(({ vehicleId }) => vehicleId)),
    textArray(samples.map(({ field }) => field)),
    int8Array(samples.map(({ ts }) => ts)),
    float8Array(samples.map(({ value }) => (typeof value === 'number' ? value : null))),
    jsonbArray(samples.map(({ value }) => (typeof value === 'number' ? null : value))),
  ];
}

function toSample({ field, ts, number, data }: Row): Sample {
  return { field, value: number ?? data, ts };
}

interface RowsAppended extends AppendResult {
  /** By vehicle, where some of the batch may be earlier. Those samples were left out. */
  packedUntil: Partial<Record<number, Micros>> | null;
}

/** Two writers that hold the same signals in different orders can deadlock; the loser goes again. */
async function insert(db: Sql, params: unknown[], expectNew: boolean): Promise<RowsAppended> {
  let statement = expectNew ? APPEND_NEW : APPEND;
  for (let attempt = 0; ; attempt++) {
    try {
      return await db.queryOne<RowsAppended>(statement, params);
    } catch (error) {
      if (statement === APPEND_NEW && codeOf(error) === UNIQUE_VIOLATION) statement = APPEND;
      else if (!isDeadlock(error) || attempt >= DEADLOCK_RETRIES) throw error;
    }
  }
}

export async function appendRows(
  db: Sql,
  samples: readonly VehicleSample[],
  source: number,
): Promise<RowsAppended & { spares: VehicleSample[] }> {
  const columns = toColumns(samples);
  const vehicleIds = [...new Set(samples.map(({ vehicleId }) => vehicleId))];
  const earliest = samples.reduce((least, { ts }) => Math.min(least, ts), Number.MAX_SAFE_INTEGER);
  const large = source === 0 && samples.length >= LARGE_BATCH;
  const wary = wariness.get(db) ?? 0;
  const result = await insert(db, [...columns, vehicleIds, source, earliest], large && wary === 0);
  if (large) wariness.set(db, result.stored < samples.length ? WARY_BATCHES : Math.max(wary - 1, 0));
  const duplicates =
    result.stored < samples.length
      ? await db.query<{ index: number; differs: boolean; spare: boolean }>(DUPLICATES, [...columns, source])
      : [];
  return {
    ...result,
    conflicts: duplicates.flatMap(({ index, differs }) => (differs ? index : [])),
    spares: duplicates.flatMap(({ index, spare }) => (spare ? (samples[index] as VehicleSample) : [])),
  };
}

/** Marks the vehicle dirty over the times of these samples. */
export async function markChanged(
  tx: Sql,
  vehicleId: number,
  changed: readonly { ts: Micros }[],
): Promise<void> {
  if (changed.length === 0) return;
  const from = changed.reduce((least, { ts }) => Math.min(least, ts), Infinity);
  const to = changed.reduce((greatest, { ts }) => Math.max(greatest, ts), 0);
  await tx.query(
    `insert into vehicle_work as work (vehicle_id, dirty_from, dirty_to) values ($1, $2, $3) ${MARK_DIRTY}`,
    [vehicleId, from, to],
  );
}

/** A forward read that starts among the chunks may never get this far, so it gets no rows. */
export async function readRows<Read extends VehicleRead>(
  sql: Sql,
  reads: readonly Read[],
  { limitPerField, newestFirst, withoutImports }: ReadLimits,
): Promise<{ read: Read; packedUntil: Micros; rows: ByField }[]> {
  if (reads.length === 0) return [];
  const asked = reads.map(({ vehicleId, fields, from = 0, to = Number.MAX_SAFE_INTEGER }, ask) => ({
    ask,
    car: vehicleId,
    fields,
    since: from,
    until: to,
  }));
  const only = asked.length === 1 ? asked[0] : undefined;
  const select = (car: string, fields: string, since: string, until: string): string =>
    `select packed_until, found.* from vehicles left join lateral (
       select own.* from unnest(${fields}) wanted, lateral (
         select field, ts, number, data from signals
         where vehicle_id = ${car} and field = wanted collate "C" and ts >= ${since} and ts < ${until}
           ${withoutImports ? 'and source <= 0' : ''}
         order by ts ${newestFirst ? 'desc' : 'asc'} limit $1
       ) own where packed_until ${newestFirst ? `< ${until}` : `<= ${since}`} offset 0
     ) found on true where id = ${car}`;
  // A lone read is quicker to plan without the loop. The offset keeps the loop on the index.
  const found = await sql.query<Joined<Row> & { ask?: number }>(
    only
      ? select('$2', '$3::text[]', '$4', '$5')
      : `select ask, answer.*
         from json_to_recordset($2) asked (ask int, car int, fields text[], since bigint, until bigint),
         lateral (${select('car', 'fields', 'since', 'until')} offset 0) answer`,
    [limitPerField, ...(only ? [only.car, only.fields, only.since, only.until] : [JSON.stringify(asked)])],
  );
  const answers = reads.map((read) => ({ read, packedUntil: 0, rows: new Map<string, Sample[]>() }));
  for (const row of found) {
    const answer = answers[row.ask ?? 0];
    if (!answer) continue;
    answer.packedUntil = row.packed_until;
    if (row.field === null) continue;
    const samples = answer.rows.get(row.field);
    if (samples) samples.push(toSample(row));
    else answer.rows.set(row.field, [toSample(row)]);
  }
  return answers;
}

/** The rows that held at each time, with that time's index. */
export async function heldRows(
  sql: Sql,
  vehicleId: number,
  fields: readonly string[],
  times: readonly Micros[],
): Promise<{ packedUntil: Micros; held: (Sample & { index: number })[] }> {
  const rows = await sql.query<Joined<Row & { position: number }>>(
    `select packed_until, found.* from vehicles left join lateral (
       select position, held.* from unnest($3::bigint[]) with ordinality as moment (ts, position),
       unnest($2::text[]) wanted, lateral (
         select field, ts, number, data ${OF_FIELD} and ts <= moment.ts order by ts desc limit 1
       ) held where moment.ts >= packed_until offset 0
     ) found on true where id = $1`,
    [vehicleId, fields, times],
  );
  const held = rows.flatMap((row) =>
    row.field === null ? [] : { ...toSample(row), index: row.position - 1 },
  );
  return { packedUntil: rows[0]?.packed_until ?? 0, held };
}

export async function latestRows(
  sql: Sql,
  vehicleIds: readonly number[],
  upTo: Micros,
): Promise<VehicleSample[]> {
  const own =
    'select ts, number, data from signals where vehicle_id = fields.vehicle_id and field = fields.field';
  const rows = await sql.query<Row & { vehicle_id: number }>(
    `${walkFields('signals')}
     select vehicle_id, field, newest.* from fields, lateral (
       (${own} and ts <= $2 order by ts desc limit 1) union all (${own} and ts > $2 order by ts limit 1)
       limit 1
     ) newest`,
    [vehicleIds, upTo],
  );
  return rows.map((row) => ({ vehicleId: row.vehicle_id, ...toSample(row) }));
}

export function takeImportedRows(tx: Sql, vehicleId: number, importId: number): Promise<{ ts: Micros }[]> {
  return tx.query('delete from signals where vehicle_id = $1 and source = $2 returning ts', [
    vehicleId,
    importId,
  ]);
}

/** `until`, or an earlier time before which no field has more rows than one commit should take. */
export async function packingBoundary(
  tx: Sql,
  vehicleId: number,
  fields: string[],
  until: Micros,
): Promise<Micros> {
  const { boundary } = await tx.queryOne<{ boundary: Micros }>(
    `select least($3, min((select ts ${OF_FIELD} and ts < $3 order by ts offset ${PACKED_PER_FIELD} limit 1))) as boundary
     from unnest($2::text[]) wanted`,
    [vehicleId, fields, until],
  );
  return boundary;
}

/** Removes the rows before a time, and moves the boundary to just after the last of them. */
export async function takeRows(
  tx: Sql,
  vehicleId: number,
  fields: string[],
  until: Micros,
): Promise<(Entry & { field: string })[]> {
  const rows = await tx.query<Row & { source: number }>(
    `with taken as (
       delete from signals where vehicle_id = $1 and field = any($2::text[]) and ts < $3
       returning field, ts, number, data, source
     ),
     moved as (
       update vehicles set packed_until = (select max(ts) + 1 from taken) where id = $1 and exists (select from taken)
     ),
     noted as (
       update vehicle_work set rows_from = (
         select min((select ts ${OF_FIELD} and ts >= $3 order by ts limit 1)) from unnest($2::text[]) wanted)
       where vehicle_id = $1
     )
     select * from taken`,
    [vehicleId, fields, until],
  );
  return rows.map(({ field, ts, number, data, source }) => ({ ts, value: number ?? data, source, field }));
}
