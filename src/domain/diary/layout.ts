import type { Micros } from '../time.js';

/** An open span ends at infinity. */
export interface Span {
  from: Micros;
  to: Micros;
}

/** A stretch of a record's time, or of the time between records. */
export interface Part<R> extends Span {
  record: R | null;
  /** The record's first part is an earlier one. */
  continued: boolean;
}

/**
 * Lays records end to end, oldest first, from `since` (or the first record) to infinity. Where records overlap,
 * the one that began last has the time, and the other continues after it. Of those that begin together, the later
 * in the list counts as the last. Each record has a part at its start, if only of no length. So a part depends
 * only on the records that touch it, and comes out the same in any window of the history.
 */
export function layOut<R extends Span>(records: readonly R[], since: Micros = Infinity): Part<R>[] {
  const sorted = records.toSorted((a, b) => a.from - b.from);
  const parts: Part<R>[] = [];
  let running: R[] = [];
  let at = Math.min(since, sorted[0]?.from ?? Infinity);

  const fill = (until: Micros): void => {
    while (at < until) {
      running = running.filter(({ to }) => to > at);
      const record = running.at(-1) ?? null;
      const to = Math.min(until, record?.to ?? until);
      parts.push({ from: at, to, record, continued: record !== null });
      at = to;
    }
  };

  for (const [index, record] of sorted.entries()) {
    fill(record.from);
    at = Math.min(record.to, sorted[index + 1]?.from ?? Infinity);
    parts.push({ from: record.from, to: at, record, continued: false });
    running.push(record);
  }
  fill(Infinity);
  return parts;
}

/**
 * Puts moments, such as software updates, among the parts as records of no length. One cuts a stay in two. A car
 * that names a new version during a drive or charge has installed it before, so that one goes before the part.
 */
export function withMoments<R, M extends Span>(
  parts: readonly Part<R>[],
  moments: readonly M[],
): Part<R | M>[] {
  return parts.flatMap((part) => {
    const pieces: Part<R | M>[] = [];
    let { from } = part;
    for (const moment of moments.filter((one) => one.from >= part.from && one.from < part.to)) {
      if (part.record === null && moment.from > from) {
        pieces.push({ ...part, from, to: moment.from });
        from = moment.from;
      }
      pieces.push({ from, to: from, record: moment, continued: false });
    }
    return [...pieces, { ...part, from }];
  });
}
