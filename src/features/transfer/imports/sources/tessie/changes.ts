import type { Sample, SignalValue } from '../../../../../domain/signals/index.js';
import type { Micros } from '../../../../../domain/time.js';
import type { Readings } from './readings.js';

/**
 * Turns the rows of one file, in the order of time, into samples. None looks at another file, so the files give
 * the same history in whatever order they are imported.
 */
export interface Follower {
  take(ts: Micros, readings: Readings): Sample[];
  /** What it still holds after the last row. */
  end(): Sample[];
}

export function frame(ts: Micros, readings: Record<string, SignalValue | undefined>): Sample[] {
  return Object.entries(readings).flatMap(([field, value]) =>
    value === undefined ? [] : { field, value, ts },
  );
}

/** Tessie repeats every value in every row, however old it is. Only a change is news. */
export class Changes implements Follower {
  private readonly known = new Map<string, SignalValue>();

  take(ts: Micros, readings: Readings): Sample[] {
    const news = frame(ts, readings).filter(({ field, value }) => value !== this.known.get(field));
    for (const { field, value } of news) this.known.set(field, value);
    return news;
  }

  end(): Sample[] {
    return [];
  }
}
