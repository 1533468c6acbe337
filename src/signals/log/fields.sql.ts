import type { Sql } from '../../platform/database/index.js';

type Table = 'signals' | 'signal_chunks';

/**
 * SQL that defines `fields (vehicle_id, field)` for the vehicles in `$1`, with a null field closing each.
 * It walks the index from field to field, so the cost follows the number of fields and not the history.
 */
export function walkFields(table: Table): string {
  return `with recursive fields as (
    select id as vehicle_id, (select field from ${table} where vehicle_id = id order by field limit 1) as field
    from unnest($1::int[]) id
    union all
    select vehicle_id, (
      select field from ${table} where vehicle_id = fields.vehicle_id and field > fields.field order by field limit 1)
    from fields where field is not null
  )`;
}

export async function fieldsIn(sql: Sql, table: Table, vehicleId: number): Promise<string[]> {
  const rows = await sql.query<{ field: string }>(
    `${walkFields(table)} select field from fields where field is not null`,
    [[vehicleId]],
  );
  return rows.map(({ field }) => field);
}
