import { type Editable, lastSign } from '../../../domain/repair/index.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import type { RecordSummary } from '../repair/schemas.js';
import { findRows, type Kind, type RecordRow } from './rows.sql.js';

/** A row, read as the record that it was made from. */
export type Stored = Editable & { id: number; vehicle_id: number };

export async function selectRecords(
  sql: Sql,
  kinds: readonly Kind[],
  where: Where<RecordRow<'drive'>> & object,
  limit?: number,
): Promise<Stored[]> {
  const found: Stored[] = [];
  for (const kind of kinds) {
    for (const row of await findRows(sql, kind, where, { limit })) {
      const ended_at = row.ended_at === null ? null : toMicros(row.ended_at);
      const visit = 'plugged_in_at' in row &&
        row.plugged_in_at && { plugged_in_at: toMicros(row.plugged_in_at) };
      found.push({ ...row, ...visit, kind, started_at: toMicros(row.started_at), ended_at } as Stored);
    }
  }
  return found.sort((a, b) => a.started_at - b.started_at);
}

export function recordsBetween(
  sql: Sql,
  kinds: readonly Kind[],
  vehicle_id: number,
  from: Micros,
  to: Micros,
): Promise<Stored[]> {
  const start = formatTimestamp(from);
  const overlaps = {
    started_at: { $lt: formatTimestamp(to) },
    $or: [{ ended_at: null }, { ended_at: { $gt: start } }],
  };
  return selectRecords(sql, kinds, { vehicle_id, $or: [{ started_at: start }, overlaps] });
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
