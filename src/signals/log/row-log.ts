import type { Sample, SignalValue } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import { isDeadlock, type Sql } from '../../platform/database/index.js';
import type { Source } from '../intake.js';
import type { AppendResult, ReadOptions, SignalLog, Values, VehicleSample } from './log.js';

interface Row {
  field: string;
  ts: Micros;
  number: number | null;
  data: SignalValue;
}

const BATCH = `unnest($1::int[], $2::text[], $3::bigint[], $4::float8[], $5::jsonb[])
  with ordinality as batch (vehicle_id, field, ts, number, data, position)`;

// The key-share lock makes a concurrent deletion wait, so that it leaves no signal behind.
const APPEND = `
  with alive as (select id from vehicles where id = any($6::int[]) order by id for key share),
  stored as (
    insert into signals (vehicle_id, field, ts, number, data, source)
    select vehicle_id, field, ts, number, data, $7 from ${BATCH}
    where (select count(*) from alive) = cardinality($6::int[]) or vehicle_id in (select id from alive)
    on conflict do nothing
    returning vehicle_id, ts
  ),
  marked as (
    insert into vehicle_work as work (vehicle_id, dirty_from, dirty_to)
    select vehicle_id, min(ts), max(ts) from stored group by vehicle_id order by vehicle_id
    on conflict (vehicle_id) do update set
      dirty_from = least(work.dirty_from, excluded.dirty_from),
      dirty_to = greatest(work.dirty_to, excluded.dirty_to)
  )
  select (select count(*) from stored) as stored,
    array(select unnest($6::int[]) except select id from alive) as "missingVehicles"`;

const CONFLICTS = `
  select position - 1 as index from ${BATCH},
  lateral (
    select from signals kept
    where (kept.vehicle_id, kept.field, kept.ts) = (batch.vehicle_id, batch.field collate "C", batch.ts)
      and (kept.number, kept.data) is distinct from (batch.number, batch.data)
    limit 1
  ) differing`;

// Walks the index from field to field, so the cost follows the number of fields and not the history.
const LATEST = `
  with recursive fields as (
    select id as vehicle_id, (select min(field) from signals where vehicle_id = id) as field
    from unnest($1::int[]) id
    union all
    select vehicle_id,
      (select min(field) from signals where vehicle_id = fields.vehicle_id and field > fields.field)
    from fields where field is not null
  )
  select vehicle_id, field, newest.* from fields, lateral (
    (select ts, number, data from signals
     where vehicle_id = fields.vehicle_id and field = fields.field and ts <= $2 order by ts desc limit 1)
    union all
    (select ts, number, data from signals
     where vehicle_id = fields.vehicle_id and field = fields.field and ts > $2 order by ts limit 1)
    limit 1
  ) newest`;

const DEADLOCK_RETRIES = 3;

function sourceCode(source: Source): number {
  if (source === 'stream') return 0;
  return source === 'poll' ? -1 : source.importId;
}

function toColumns(samples: readonly VehicleSample[]): unknown[] {
  const literal = (column: (sample: VehicleSample) => number | string): string =>
    `{${samples.map(column).join()}}`;
  return [
    literal(({ vehicleId }) => vehicleId),
    samples.map(({ field }) => field),
    literal(({ ts }) => ts),
    literal(({ value }) => (typeof value === 'number' ? value : 'NULL')),
    samples.map(({ value }) => (value === null || typeof value === 'number' ? null : JSON.stringify(value))),
  ];
}

function toSample({ field, ts, number, data }: Row): Sample {
  return { field, value: number ?? data, ts };
}

/** The log as one table row per signal. */
export class RowLog implements SignalLog {
  constructor(private readonly db: Sql) {}

  async append(samples: readonly VehicleSample[], source: Source): Promise<AppendResult> {
    const columns = toColumns(samples);
    const vehicleIds = [...new Set(samples.map(({ vehicleId }) => vehicleId))];
    const result = await this.insert([...columns, vehicleIds, sourceCode(source)]);
    const differing =
      result.stored < samples.length ? await this.db.query<{ index: number }>(CONFLICTS, columns) : [];
    return { ...result, conflicts: differing.map(({ index }) => index) };
  }

  async read(
    vehicleId: number,
    fields: readonly string[],
    options: ReadOptions,
  ): Promise<Map<string, Sample[]>> {
    const order = options.newestFirst ? 'desc' : 'asc';
    const rows = await this.db.query<Row>(
      `select found.* from unnest($2::text[]) wanted, lateral (
         select field, ts, number, data from signals
         where vehicle_id = $1 and field = wanted collate "C" and ts >= $3 and ts < $4
           ${options.withoutImports ? 'and source <= 0' : ''}
         order by ts ${order} limit $5
       ) found`,
      [vehicleId, fields, options.from ?? 0, options.to ?? Number.MAX_SAFE_INTEGER, options.limitPerField],
    );
    const byField = new Map<string, Sample[]>();
    for (const row of rows) {
      const samples = byField.get(row.field);
      if (samples) samples.push(toSample(row));
      else byField.set(row.field, [toSample(row)]);
    }
    return byField;
  }

  async valuesAt(vehicleId: number, fields: readonly string[], times: readonly Micros[]): Promise<Values[]> {
    const rows = await this.db.query<Row & { position: number }>(
      `select position, held.* from unnest($3::bigint[]) with ordinality as moment (ts, position),
       unnest($2::text[]) wanted, lateral (
         select field, ts, number, data from signals
         where vehicle_id = $1 and field = wanted collate "C" and ts <= moment.ts order by ts desc limit 1
       ) held`,
      [vehicleId, fields, times],
    );
    const values = times.map((): Values => ({}));
    for (const row of rows) (values[row.position - 1] as Values)[row.field] = toSample(row).value;
    return values;
  }

  async latest(vehicleIds: readonly number[], upTo: Micros): Promise<VehicleSample[]> {
    const rows = await this.db.query<Row & { vehicle_id: number }>(LATEST, [vehicleIds, upTo]);
    return rows.map((row) => ({ vehicleId: row.vehicle_id, ...toSample(row) }));
  }

  async erase(tx: Sql, vehicleId: number): Promise<void> {
    await tx.query('delete from signals where vehicle_id = $1', [vehicleId]);
  }

  /** Two writers that hold the same signals in different orders can deadlock; the loser goes again. */
  private async insert(params: unknown[]): Promise<Omit<AppendResult, 'conflicts'>> {
    for (let attempt = 0; ; attempt++) {
      try {
        return (await this.db.query<AppendResult>(APPEND, params))[0] as AppendResult;
      } catch (error) {
        if (!isDeadlock(error) || attempt === DEADLOCK_RETRIES) throw error;
      }
    }
  }
}
