import type { TimelineRecord } from '../../../domain/timeline/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { Hook } from '../../module.js';
import type { Kind } from './schema.js';

type VehicleRecord = TimelineRecord & { vehicle_id: number };

/**
 * Further columns for each record, in order. Records of one kind must get the same names. It runs outside the
 * transaction, for all the cars of a batch at once, so it should not take a statement for each car.
 */
export type Enricher = (records: VehicleRecord[]) => Promise<(object | undefined)[]>;

/** A row that is about to go, and the row that now covers its time, if any. */
interface Merge {
  kind: Kind;
  vehicleId: number;
  fromId: number;
  intoId: number | null;
}

/** Passes what a user added on to the heir. */
export type MergeListener = (tx: Sql, merge: Merge) => Promise<void>;

export const recordEnrichers = new Hook<Enricher>();
export const mergeListeners = new Hook<MergeListener>();
/** True while older signals may still arrive, so that no history may become final. */
export const retentionHolds = new Hook<() => Promise<boolean>>();
