import type { TimelineRecord } from '../../../domain/timeline/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { Hook } from '../../module.js';
import type { RecordRow } from '../records/rows.sql.js';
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

export type DriveMarks = Pick<RecordRow<'drive'>, 'purpose' | 'purpose_source' | 'driver' | 'driver_source'>;

/** Runs in the transaction, on a drive that is written before it has settled. Undefined leaves it. */
export type MarkDrive = (drive: RecordRow<'drive'>) => DriveMarks | undefined;

/** Runs outside the transaction, and may leave a vehicle out. */
export const driveMarkers = new Hook<(vehicleIds: number[]) => Promise<Map<number, MarkDrive>>>();
export const recordEnrichers = new Hook<Enricher>();
export const mergeListeners = new Hook<MergeListener>();
/** True while older signals may still arrive, so that no history may become final. */
export const retentionHolds = new Hook<() => Promise<boolean>>();
