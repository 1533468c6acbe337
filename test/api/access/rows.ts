import type { Database } from '../../../src/platform/database/index.js';
import type { Resource } from '../../../src/platform/procedure/index.js';
import { ROW_OVERRIDES } from './exceptions.js';

/** Whose rows to make. */
export interface Holder {
  userId: number;
  vehicleId: number;
  /** Goes into the text columns of the vehicle's rows. */
  vehicleMarker: string;
  /** Goes into the text columns of the user's other rows. */
  userMarker: string;
}

interface Column {
  name: string;
  type: string;
  required: boolean;
  parent: string | null;
  checks: string | null;
}

const COLUMNS = `
  select attname as name, format_type(atttypid, null) as type,
    attnotnull and not atthasdef and attidentity = '' as required,
    (select min(confrelid::regclass::text) from pg_constraint
      where conrelid = attrelid and contype = 'f' and conkey = array[attnum]) as parent,
    (select string_agg(pg_get_constraintdef(oid), ' ') from pg_constraint
      where conrelid = attrelid and contype = 'c' and conkey = array[attnum]) as checks
  from pg_attribute where attrelid = $1::text::regclass and attnum > 0 and not attisdropped`;

let serial = 0;

function sampleValue({ type, checks }: Column, marker: string): string {
  const listed = checks?.match(/= (?:ANY \(ARRAY\[)?'([^']*)'/)?.[1];
  if (listed !== undefined) return listed;
  if (type.endsWith('[]') || type.startsWith('json')) return '{}';
  if (type.startsWith('timestamp') || type === 'date') return '2020-01-01 00:00:00+00';
  if (type.startsWith('time')) return '06:30';
  if (type === 'boolean') return 'false';
  if (type === 'uuid') return `00000000-0000-4000-8000-${String(++serial).padStart(12, '0')}`;
  return /text|char|bytea/.test(type) ? `${marker}-${++serial}` : '1';
}

/** Makes one row per table for a holder, from what the catalogue says the table requires. */
export class Rows {
  private readonly ids: Map<string, number>;

  constructor(
    private readonly db: Database,
    private readonly holder: Holder,
  ) {
    this.ids = new Map([
      ['vehicles', holder.vehicleId],
      ['users', holder.userId],
    ]);
  }

  /** By the input field that names each resource. */
  async idsOf(resources: Resource[]): Promise<Record<string, number>> {
    const ids: Record<string, number> = {};
    for (const { param, table } of resources) ids[param] = await this.idIn(table);
    return ids;
  }

  async idIn(table: string): Promise<number> {
    const id = this.ids.get(table) ?? (await this.insert(table));
    this.ids.set(table, id);
    return id;
  }

  async insert(table: string): Promise<number> {
    const { userId, vehicleId, vehicleMarker, userMarker } = this.holder;
    const columns = await this.db.query<Column>(COLUMNS, [table]);
    const marker = columns.some(({ name }) => name === 'vehicle_id') ? vehicleMarker : userMarker;
    const given: Record<string, unknown> = {
      owner_id: userId,
      vehicle_id: vehicleId,
      ...ROW_OVERRIDES[table],
    };
    const filled = columns.filter(({ name, required }) => required || name in given);
    const values: unknown[] = [];
    for (const column of filled) {
      if (column.name in given) values.push(given[column.name]);
      else values.push(column.parent ? await this.idIn(column.parent) : sampleValue(column, marker));
    }
    const sql = `insert into ${table} (${filled.map(({ name }) => `"${name}"`)})
      values (${filled.map(({ type }, index) => `$${index + 1}::text::${type}`)}) returning id`;
    try {
      const texts = values.map((value) => (value === null ? null : String(value)));
      const [row] = await this.db.query<{ id: number }>(sql, texts);
      return Number(row?.id);
    } catch (error) {
      throw new Error(
        `Cannot make a row in ${table} (${error}). Add its values to ROW_OVERRIDES in test/api/access/exceptions.ts.`,
      );
    }
  }
}
