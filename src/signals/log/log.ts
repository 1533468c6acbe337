import type { Sample } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';

/** Where a signal came from: the stream, a poll, or the id of an import. */
export type Source = 'stream' | 'relay' | 'poll' | { importId: number };

export interface VehicleSample extends Sample {
  vehicleId: number;
}

/** `from` is inclusive and `to` exclusive. */
export interface TimeRange {
  from?: Micros | undefined;
  to?: Micros | undefined;
}

export interface VehicleRead extends TimeRange {
  vehicleId: number;
  fields: readonly string[];
}

export interface ReadLimits {
  limitPerField: number;
  newestFirst?: boolean;
  /** Only what was streamed or polled. */
  withoutImports?: boolean | undefined;
}

export type ReadOptions = TimeRange & ReadLimits;

/** Each field's samples, in time order. A field with none is absent. */
export type ByField = Map<string, Sample[]>;

/** An import that takes over another's signals of this period. Both ends are inclusive. */
export interface Heir {
  importId: number;
  from: Micros;
  to: Micros;
}

export interface AppendResult {
  stored: number;
  /** Vehicles that were deleted meanwhile. Their samples were left out. */
  missingVehicles: number[];
  /** Indexes of duplicates whose value differs from the one that stays. */
  conflicts: number[];
}
