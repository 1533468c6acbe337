import type { TimelineRecord } from '../../../domain/timeline/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { Hook } from '../../module.js';
import type { Kind } from './schema.js';

export type VehicleRecord = TimelineRecord & { vehicle_id: number };

/**
 * Further columns for each record, in order. Records of one kind must get the same names. It runs outside the
 * transaction, for all the cars of a batch at once, so it should not take a statement for each car.
 */
export type Enricher = (records: VehicleRecord[]) => Promise<(object | undefined)[]>;

/** A row that is about to go, and the row that now covers its time, if any. */
export interface Merge {
  kind: Kind;
  vehicleId: number;
  fromId: number;
  intoId: number | null;
}

/** Passes what a user added on to the heir. */
export type MergeListener = (tx: Sql, merge: Merge) => Promise<void>;

export const recordEnrichers = new Hook<Enricher>();
export const mergeListeners = new Hook<MergeListener>();

export async function enrich(enrichers: Enricher[], records: VehicleRecord[]): Promise<object[]> {
  const columns = records.map(() => ({}));
  for (const enricher of records.length > 0 ? enrichers : []) {
    const added = await enricher(records);
    for (const [index, one] of columns.entries()) Object.assign(one, added[index]);
  }
  return columns;
}
