import { billedEnergy } from '../../../domain/tariffs/cost.js';
import { DAY, formatTimestamp, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { DriveEntity, GapEntity, type RecordRow } from '../../history/index.js';

export interface PastCharge {
  row: RecordRow<'charge'>;
  from: Micros;
  to: Micros;
  wh: number | null;
}

/** Charges that one plan would have placed, and the time in which it could have. */
export interface Stay<Charge> {
  charges: Charge[];
  from: Micros;
  until: Micros;
}

/** No plan looks further ahead, however long the car then stood. */
const HORIZON: Micros = 2 * DAY;

export function toPastCharge(row: RecordRow<'charge'>): PastCharge {
  const from = toMicros(row.started_at);
  return { row, from, to: from + Math.round(row.duration_s * SECOND), wh: billedEnergy(row) };
}

/** When the vehicle left, as far as is known, in rising order. */
export async function departuresOf(db: Sql, vehicle_id: number, from: Micros, to: Micros): Promise<Micros[]> {
  const where = {
    vehicle_id,
    started_at: { $gte: formatTimestamp(from), $lt: formatTimestamp(to + HORIZON) },
  };
  const drives = await db.em().find(DriveEntity, where, { fields: ['started_at'] });
  const gaps = await db.em().find(GapEntity, where, { fields: ['started_at'] });
  return [...drives, ...gaps].map(({ started_at }) => toMicros(started_at)).sort((a, b) => a - b);
}

/** The charges of one plug-in are planned together, or each would take the same cheap hours. */
export function staysOf<Charge extends PastCharge>(
  oldestFirst: readonly Charge[],
  departures: readonly Micros[],
  now: Micros,
): Stay<Charge>[] {
  const stays: Stay<Charge>[] = [];
  for (const charge of oldestFirst) {
    const { from, to, row } = charge;
    const last = stays.at(-1);
    if (
      last &&
      from < last.until &&
      row.plugged_in_at &&
      row.plugged_in_at === last.charges[0]?.row.plugged_in_at
    ) {
      last.charges.push(charge);
      last.until = Math.max(last.until, to);
      continue;
    }
    if (last) last.until = Math.min(last.until, from);
    const leaves = departures.find((time) => time > from) ?? now;
    stays.push({ charges: [charge], from, until: Math.max(to, Math.min(leaves, from + HORIZON)) });
  }
  return stays;
}
