import type { Rows } from '../tables/row.js';

/** One row for each car, place, drive, charge and so on: these fit in memory. No other table is ever read. */
export const SMALL_TABLES = [
  'cars',
  'addresses',
  'geofences',
  'drives',
  'charging_processes',
  'states',
  'updates',
] as const;
export const LARGE_TABLES = ['charges', 'positions'] as const;

export type SmallTable = (typeof SMALL_TABLES)[number];

export type SmallTables = Partial<Record<SmallTable, Rows>>;
export type LargeRows = Rows & { table: (typeof LARGE_TABLES)[number]; progress: number };

/** What a dump and a live database both give. */
export interface TeslaMateTables {
  small: SmallTables;
  /** Tables and rows may come in any order. */
  large: AsyncIterable<LargeRows>;
}

/** The columns of each table, by schema. */
export type Layout = Map<string, Map<string, string[]>>;

const NEEDED_COLUMNS = {
  cars: ['id'],
  drives: ['id', 'car_id', 'start_date'],
  charging_processes: ['id', 'car_id', 'start_date'],
  charges: ['charging_process_id', 'date', 'charge_energy_added'],
  positions: ['car_id', 'date', 'latitude', 'longitude'],
};

/** The schema that holds TeslaMate's tables, or what is wrong. */
export function findSchema(layout: Layout): { schema: string } | { fault: string } {
  const candidates = [...layout.keys()].filter((name) => layout.get(name)?.has('charging_processes'));
  const [schema, ...others] = candidates.includes('public') ? ['public'] : candidates;
  if (schema === undefined) return { fault: "it does not hold TeslaMate's tables" };
  if (others.length > 0) {
    return {
      fault: `several schemas hold TeslaMate's tables (${candidates.join(', ')}). Dump one with pg_dump -n`,
    };
  }
  for (const [table, needed] of Object.entries(NEEDED_COLUMNS)) {
    const columns = layout.get(schema)?.get(table);
    if (!columns) return { fault: `TeslaMate's table ${table} is missing` };
    const missing = needed.find((column) => !columns.includes(column));
    if (missing) return { fault: `TeslaMate's table ${table} has no column ${missing}` };
  }
  return { schema };
}
