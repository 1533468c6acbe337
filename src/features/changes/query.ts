import type { ChangePage, RecordType } from './schema.js';
import type { Levels } from './scopes.js';

export interface ChangeQuery {
  /** A cursor, or `now`. Without it, every record. */
  after?: string | undefined;
  limit: number;
  types?: readonly RecordType[] | undefined;
  /** Narrows the caller's vehicles. */
  vehicleIds?: readonly number[] | undefined;
  /** False passes over the earlier records of a vehicle that was gained or lost. */
  catchUp?: boolean;
}

export interface Reading extends ChangePage {
  more: boolean;
  /** What the caller could see. */
  levels: Levels;
  /** `next` as it is at a later position. Only for the last page. */
  cursorAt(position: number): string;
}
