import { monthsBetween } from '../../../domain/months.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import type { UserSettings } from '../../accounts/index.js';
import type { ChargingSession, Drive, Gap } from '../../history/index.js';

/** The part of an export that is about one vehicle. */
export interface Slice extends Period {
  vehicleId: number;
  settings: Pick<UserSettings, 'timezone' | 'units'>;
}

export interface Batch {
  rows: object[];
  /** How much of the slice is read, from 0 to 1. */
  done: number;
}

export interface Table {
  columns: string[];
  /** Oldest first. */
  read(services: Services, slice: Slice): AsyncIterable<Batch>;
}

interface Records {
  drives: Drive;
  charges: ChargingSession;
  gaps: Gap;
}

export function recordsIn<Name extends keyof Records>(
  db: Sql,
  table: Name,
  { vehicleId, ...period }: Period & { vehicleId: number },
): Promise<Records[Name][]> {
  const { from, to } = periodBounds(period);
  return db.query(
    `select * from ${table} where vehicle_id = $1 and started_at >= $2 and started_at < $3
     order by started_at, id`,
    [vehicleId, from, to],
  );
}

/** Cuts a slice into months, from its first record to its last. A month of one car's records is small. */
export async function monthsOf(db: Sql, slice: Slice): Promise<(Slice & { month: string })[]> {
  const { from, to } = periodBounds(slice);
  const ends = ['drives', 'charges', 'gaps', 'trips'].map(
    (table) => `select min(started_at), max(started_at) from ${table}
      where vehicle_id = $1 and started_at >= $2 and started_at < $3`,
  );
  const [span] = await db.query<{ first: string | null; last: string | null }>(
    `select min(min) as first, max(max) as last from (${ends.join(' union all ')}) ends`,
    [slice.vehicleId, from, to],
  );
  if (!span?.first || !span.last) return [];
  return monthsBetween(toMicros(span.first), toMicros(span.last) + 1, slice.settings.timezone).map((one) => ({
    ...slice,
    month: one.month,
    from: formatTimestamp(one.from),
    to: formatTimestamp(one.to),
  }));
}

export function byMonth(
  rowsOf: (db: Sql, month: Slice & { month: string }) => Promise<object[]>,
): Table['read'] {
  return async function* ({ db }, slice) {
    const months = await monthsOf(db, slice);
    for (const [index, month] of months.entries())
      yield { rows: await rowsOf(db, month), done: (index + 1) / months.length };
  };
}
