import type { Flow } from '../../../domain/tariffs/curve.js';
import { DAY, formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { SolarFlowEntity } from '../entities.js';

/** No flow lasts through a night, so a search need not look further back. */
const LONGEST: Micros = DAY;

/** It replaces the flows that start within it, so one may be repeated, or given again as it grows. */
export async function storeSolar(tx: Sql, vehicle_id: number, { from, to, wh }: Flow): Promise<void> {
  const [starts_at, ends_at] = [formatTimestamp(from), formatTimestamp(to)];
  await tx.em().nativeDelete(SolarFlowEntity, { vehicle_id, starts_at: { $gt: starts_at, $lt: ends_at } });
  await tx.em().upsert(SolarFlowEntity, { vehicle_id, starts_at, ends_at, energy_wh: wh });
}

export async function addMissingSolar(sql: Sql, vehicle_id: number, flows: readonly Flow[]): Promise<void> {
  const rows = flows.map(({ from, to, wh }) => ({
    vehicle_id,
    starts_at: formatTimestamp(from),
    ends_at: formatTimestamp(to),
    energy_wh: wh,
  }));
  await sql.em().qb(SolarFlowEntity).insert(rows).onConflict().ignore().execute();
}

/** The flows that overlap the span, whole. */
export async function solarBetween(sql: Sql, vehicle_id: number, from: Micros, to: Micros): Promise<Flow[]> {
  const rows = await sql.em().find(SolarFlowEntity, {
    vehicle_id,
    starts_at: { $gt: formatTimestamp(from - LONGEST), $lt: formatTimestamp(to) },
    ends_at: { $gt: formatTimestamp(from) },
  });
  return rows.map((row) => ({ from: toMicros(row.starts_at), to: toMicros(row.ends_at), wh: row.energy_wh }));
}
