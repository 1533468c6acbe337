import type { Coordinates, Signal } from '../../../domain/signals/index.js';
import { type Micros, toMicros } from '../../../domain/time.js';
import type { ImportChoices, KeptMark, Reconciliation, RefusedRow } from './schema.js';

/** What the user may have to say about a source. A reader that lacks one throws, and names the option. */
export type SourceOptions = ImportChoices & { now: Micros };

/** No Tesla logged anything before this. */
export const EARLIEST: Micros = toMicros('2008-01-01T00:00:00Z');

/** A reader that holds its refusals until a first pass ends gives up beyond this many. */
export const MAX_HELD_REFUSALS = 100_000;

/** A dump's small tables are held in memory. A hundred thousand drives take about a fifth of this. */
export const MOST_HELD_BYTES: number = 512 * 1024 * 1024;

export interface SourceBatch {
  /** Decoded, in SI. */
  signals: Signal[];
  /** How many rows of the source they came from. */
  rowsTaken: number;
  refusals: RefusedRow[];
  /** The share of the whole source that has been read, from 0 to 1. */
  progress: number;
}

export const emptyBatch = (): SourceBatch => ({ signals: [], rowsTaken: 0, refusals: [], progress: 0 });

export type Period = [from: Micros, to: Micros];

/** The source's own account of one car, for the reconciliation. Null where it keeps none. */
export type SourceVehicle = Pick<Reconciliation, 'vin' | 'name'> &
  Reconciliation['source'] & {
    /** The time that its figures span, where its signals do not tell. */
    period?: Period;
  };

export interface SourceGeofence extends Coordinates {
  name: string;
  radius_m: number;
  price_per_kwh: number | null;
  price_per_minute: number | null;
  session_fee: number | null;
}

/** It belongs to the charge that overlaps it most. */
export interface SourceCost {
  vin: string;
  startedAt: Micros;
  endedAt: Micros;
  amount: number;
  currency: string | null;
}

/** A drive's tag or a charge's cost, from a list whose times are rough. */
export interface SourceMark extends Pick<KeptMark, 'periods' | 'odometerM' | 'tag'> {
  vin: string;
  cost?: Pick<SourceCost, 'amount' | 'currency'>;
}

export type SourceAddress = Coordinates & { label: string };

/** What a source holds beside its signals. */
export interface CarryOver {
  vehicles: SourceVehicle[];
  geofences?: SourceGeofence[];
  costs?: SourceCost[];
  addresses?: SourceAddress[];
  /** By VIN, each car's id in the TeslaMate that this came from. */
  teslaMateIds?: ReadonlyMap<string, number>;
  marks?: SourceMark[];
  /** Remarks for the user, such as a file that ends early. */
  warnings?: string[];
  /** Stores whatever else the source has, once the history stands. A second run must add nothing. */
  finish?(target: { ownerId: number; vehicleIds: ReadonlyMap<string, number> }): Promise<void>;
}

/**
 * The same input always gives the same batches, so that an import can resume by counting them.
 * A source that cannot be read at all throws an `OperatorError` before its first batch.
 */
export type SourceReader = AsyncGenerator<SourceBatch, CarryOver>;

export interface FileFormat {
  name: string;
  /** `text` is the start of the file, unzipped and decoded; `bytes` is its start as it is stored. */
  recognises(head: { text: string; bytes: Buffer }): boolean;
  /** For a file that holds secrets: one that reads the same without them, to keep in its place. Null if it has none. */
  safeCopy?(path: string, head: string): AsyncIterable<Uint8Array> | null;
  /** `name` is what the user calls the file. An upload is stored under another. */
  read(path: string, options: SourceOptions, name?: string): SourceReader;
}
