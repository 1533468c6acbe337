import type { FieldName, Sample, Values } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';

/** Where a signal came from: the stream, a poll, or the id of an import. */
export type Source = 'stream' | 'poll' | { importId: number };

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

export interface AppendResult {
  stored: number;
  /** Vehicles that were deleted meanwhile. Their samples were left out. */
  missingVehicles: number[];
  /** Indexes of duplicates whose value differs from the one that stays. */
  conflicts: number[];
}

/** All that the app knows about how signals are stored. */
export interface SignalLog {
  /** Stores the samples, each in the commit that marks its vehicle dirty. Of duplicates the first stays. */
  append(samples: readonly VehicleSample[], source: Source): Promise<AppendResult>;
  read(vehicleId: number, fields: readonly string[], options: ReadOptions): Promise<ByField>;
  /** Several reads, which share one statement for the newest signals. The answer is held whole. */
  readMany<Read extends VehicleRead>(
    reads: readonly Read[],
    limits: ReadLimits,
  ): Promise<(Read & { found: ByField })[]>;
  /** For each time, the values that held then. */
  valuesAt(vehicleId: number, fields: readonly FieldName[], times: readonly Micros[]): Promise<Values[]>;
  /** Every field's newest sample up to a time, or its first one after it when there is no other. */
  latest(vehicleIds: readonly number[], upTo: Micros): Promise<VehicleSample[]>;
  /** Every field of which the vehicle has a sample, sorted. */
  fields(vehicleId: number): Promise<string[]>;
  erase(tx: Sql, vehicleId: number): Promise<void>;
  /** Removes what an import stored, marks the vehicle dirty, and returns how many signals went. */
  eraseImport(vehicleId: number, importId: number): Promise<number>;
  /** Removes the signals before a time, but for each field's last, whose value still holds. */
  expire(vehicleId: number, before: Micros): Promise<void>;
  /** Stores older signals in less room. No read changes its answer. */
  compact(signal?: AbortSignal): Promise<void>;
}
