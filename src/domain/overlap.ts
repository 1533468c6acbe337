import type { Micros } from './time.js';

export interface Interval {
  start: Micros;
  /** Infinity while open. */
  end: Micros;
}

export interface Succession<Old, New> {
  /** The old record whose identity a new one takes. No old one is given away twice. */
  inherits: Map<New, Old>;
  /** The old records that lost their identity, each with the new one that covers most of it, if any does. */
  dropped: Map<Old, New | undefined>;
}

/** Pairs records by their overlap in time, largest first. Within each list the records do not overlap. */
export function matchByOverlap<Old extends Interval, New extends Interval>(
  olds: readonly Old[],
  news: readonly New[],
): Succession<Old, New> {
  const byStart = (a: Interval, b: Interval): number => a.start - b.start;
  const sortedOlds = olds.toSorted(byStart);
  const pairs: { old: Old; next: New; overlap: Micros }[] = [];
  let first = 0;
  for (const next of news.toSorted(byStart)) {
    while ((sortedOlds[first]?.end ?? Infinity) < next.start) first++;
    for (let index = first; index < sortedOlds.length; index++) {
      const old = sortedOlds[index] as Old;
      if (old.start > next.end) break;
      const overlap = Math.min(old.end, next.end, Number.MAX_SAFE_INTEGER) - Math.max(old.start, next.start);
      if (overlap > 0 || old.start === next.start) pairs.push({ old, next, overlap });
    }
  }

  const inherits = new Map<New, Old>();
  const dropped = new Map<Old, New | undefined>(olds.map((old) => [old, undefined]));
  for (const { old, next } of pairs.sort((a, b) => b.overlap - a.overlap)) {
    if (!dropped.has(old)) continue;
    if (inherits.has(next)) dropped.set(old, dropped.get(old) ?? next);
    else {
      inherits.set(next, old);
      dropped.delete(old);
    }
  }
  return { inherits, dropped };
}
