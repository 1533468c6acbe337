import type { EntitySchema } from '@mikro-orm/postgresql';
import { monthsBetween } from '../../../domain/months.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import { type Period, within } from '../../../platform/procedure/index.js';
import type { UserSettings } from '../../accounts/index.js';
import { type ChargingSession, type Drive, extentOf, oldestFirst, TripEntity } from '../../history/index.js';
import type { Needs } from '../needs.js';
import type { RecordFilter } from './schema.js';

/** The part of an export that is about one vehicle. */
export interface Slice extends Period {
  vehicleId: number;
  settings: Pick<UserSettings, 'timezone' | 'units' | 'distance_unit'>;
  filter?: RecordFilter | undefined;
}

type Month = Slice & { month: string };

interface Batch {
  rows: object[];
  /** How much of the slice is read, from 0 to 1. */
  done: number;
}

export interface Table {
  columns: string[];
  /** Oldest first. */
  read(needs: Needs<'db' | 'signalLog' | 'clock'>, slice: Slice): AsyncIterable<Batch>;
}

/** These columns of a row, in their order. */
export function pick(row: object, columns: string[]): Record<string, unknown> {
  return Object.fromEntries(columns.map((name) => [name, Reflect.get(row, name) ?? null]));
}

export function recordsIn<Row extends { id: number; vehicle_id: number; started_at: string }>(
  db: Sql,
  entity: EntitySchema<Row>,
  { vehicleId, ...period }: Period & { vehicleId: number },
): Promise<Row[]> {
  const where = { vehicle_id: vehicleId, started_at: within(period) } as Where<Row>;
  return db.em().find(entity, where, { orderBy: { started_at: 'asc', id: 'asc' } as object });
}

export function drivesIn(db: Sql, { vehicleId, from, to, filter }: Slice): Promise<Drive[]> {
  return oldestFirst(db, { kind: 'drive', vehicleIds: [vehicleId], filter: { ...filter, from, to } });
}

export function chargesIn(db: Sql, { vehicleId, from, to, filter }: Slice): Promise<ChargingSession[]> {
  return oldestFirst(db, { kind: 'charge', vehicleIds: [vehicleId], filter: { ...filter, from, to } });
}

/** Cuts a slice into months, from its first record to its last. A month of one car's records is small. */
export async function monthsOf(db: Sql, slice: Slice): Promise<Month[]> {
  const { from, to, vehicleId, settings } = slice;
  const zone = settings.timezone;
  const { first, last } = await extentOf(db, { from, to, vehicleIds: [vehicleId], zone });
  const trips = await recordsIn(db, TripEntity, slice);
  const starts = [first, last, ...trips.map((trip) => trip.started_at)].flatMap((at) =>
    at ? toMicros(at) : [],
  );
  if (starts.length === 0) return [];
  return monthsBetween(Math.min(...starts), Math.max(...starts) + 1, zone).map((one) => ({
    ...slice,
    month: one.month,
    from: formatTimestamp(one.from),
    to: formatTimestamp(one.to),
  }));
}

export function byMonth(rowsOf: (db: Sql, month: Month) => Promise<object[]>): Table['read'] {
  return async function* ({ db }, slice) {
    const months = await monthsOf(db, slice);
    for (const [index, month] of months.entries())
      yield { rows: await rowsOf(db, month), done: (index + 1) / months.length };
  };
}
