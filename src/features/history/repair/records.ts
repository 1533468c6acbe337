import { type Editable, lastSign } from '../../../domain/repair/index.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { TABLES } from '../timeline/schema.js';
import type { RecordSummary } from './schemas.js';

export type Kind = Editable['kind'];

/** A row, read as the record that it was made from. */
export type Stored<T extends Editable = Editable> = T & { id: number; vehicle_id: number };

export interface Row {
  started_at: string;
  ended_at: string | null;
}

function toStored(kind: Kind, row: Row): Stored {
  const times = {
    started_at: toMicros(row.started_at),
    ended_at: row.ended_at === null ? null : toMicros(row.ended_at),
  };
  return { ...row, ...times, kind } as Stored;
}

export async function selectRecords(
  sql: Sql,
  kinds: readonly Kind[],
  where: string,
  values: unknown[],
): Promise<Stored[]> {
  const found: Stored[][] = [];
  for (const kind of kinds) {
    const rows = await sql.query<Row>(`select * from ${TABLES[kind]} where ${where}`, values);
    found.push(rows.map((row) => toStored(kind, row)));
  }
  return found.flat().sort((a, b) => a.started_at - b.started_at);
}

export function recordsBetween(
  sql: Sql,
  kinds: readonly Kind[],
  vehicleId: number,
  from: Micros,
  to: Micros,
): Promise<Stored[]> {
  return selectRecords(
    sql,
    kinds,
    `vehicle_id = $1 and (started_at = $2 or (started_at < $3 and coalesce(ended_at, 'infinity') > $2))`,
    [vehicleId, formatTimestamp(from), formatTimestamp(to)],
  );
}

export function summarise(record: Editable & { id: number | null; vehicle_id: number }): RecordSummary {
  const { kind, id, vehicle_id, start_battery_level, end_battery_level } = record;
  return {
    kind,
    id,
    vehicle_id,
    started_at: formatTimestamp(record.started_at),
    ended_at: record.ended_at === null ? null : formatTimestamp(record.ended_at),
    duration_s: (lastSign(record) - record.started_at) / SECOND,
    distance_m: kind === 'charge' ? null : record.distance_m,
    energy_wh: kind === 'drive' ? record.energy_used_wh : kind === 'charge' ? record.energy_added_wh : null,
    start_battery_level,
    end_battery_level,
  };
}
