import type { Micros } from './time.js';

interface Bucket<Point> {
  first: Point;
  last: Point;
  lowest?: { point: Point; value: number };
  highest?: { point: Point; value: number };
}

/**
 * Thins a series to at most `points` as it streams by. Time is cut into buckets and each keeps its lowest
 * and highest value, so no peak is lost. A series that is short enough comes back whole.
 * Its last point stays too where that would be held for long: before an empty bucket, or with `keepLast` always.
 */
export class Thinner<Point extends { ts: Micros }> {
  private readonly buckets = new Map<number, Bucket<Point>>();
  private whole: Point[] | null = [];

  constructor(
    private readonly points: number,
    private readonly span: { first: Micros; last: Micros },
    private readonly measure: (point: Point) => number | null,
    private readonly keepLast = false,
  ) {}

  private get bucketCount(): number {
    return Math.floor(this.points / (this.keepLast ? 3 : 2));
  }

  add(point: Point): void {
    if (this.whole && this.whole.push(point) > this.points) this.whole = null;
    const { first, last } = this.span;
    const index = Math.floor(((point.ts - first) / (last - first + 1)) * this.bucketCount);
    const bucket = this.buckets.get(index) ?? { first: point, last: point };
    bucket.last = point;
    this.buckets.set(index, bucket);
    const value = this.measure(point);
    if (value === null) return;
    if (!bucket.lowest || value < bucket.lowest.value) bucket.lowest = { point, value };
    if (!bucket.highest || value >= bucket.highest.value) bucket.highest = { point, value };
  }

  /** Oldest first. */
  result(): Point[] {
    if (this.whole) return this.whole;
    const kept = [...this.buckets].flatMap(([index, { first, last, lowest, highest }]) => {
      const extremes = lowest && highest ? [lowest.point, highest.point] : [first];
      const beforeSilence = index + 1 < this.bucketCount && !this.buckets.has(index + 1);
      return this.keepLast || beforeSilence ? [...extremes, last] : extremes;
    });
    return [...new Set(kept)].sort((a, b) => a.ts - b.ts);
  }
}

/** Thins a series that is in memory, oldest first. Both of its ends stay. */
export function thin<Point extends { ts: Micros }>(
  series: Point[],
  points: number | undefined,
  measure: (point: Point) => number | null,
): Point[] {
  const [first, last] = [series[0], series.at(-1)];
  if (!points || !first || !last || series.length <= points) return series;
  const thinner = new Thinner(points - 2, { first: first.ts, last: last.ts }, measure);
  for (const point of series.slice(1, -1)) thinner.add(point);
  return [first, ...thinner.result(), last];
}
