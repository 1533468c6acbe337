import type { Micros } from './time.js';

interface Bucket<Point> {
  first: Point;
  lowest?: { point: Point; value: number };
  highest?: { point: Point; value: number };
}

/**
 * Thins a series to at most `points` as it streams by. Time is cut into buckets and each keeps its lowest
 * and highest value, so no peak is lost. A series that is short enough comes back whole.
 */
export class Thinner<Point extends { ts: Micros }> {
  private readonly buckets = new Map<number, Bucket<Point>>();
  private whole: Point[] | null = [];

  constructor(
    private readonly points: number,
    private readonly span: { first: Micros; last: Micros },
    private readonly measure: (point: Point) => number | null,
  ) {}

  add(point: Point): void {
    if (this.whole && this.whole.push(point) > this.points) this.whole = null;
    const { first, last } = this.span;
    const index = Math.floor(((point.ts - first) / (last - first + 1)) * Math.floor(this.points / 2));
    const bucket = this.buckets.get(index) ?? { first: point };
    this.buckets.set(index, bucket);
    const value = this.measure(point);
    if (value === null) return;
    if (!bucket.lowest || value < bucket.lowest.value) bucket.lowest = { point, value };
    if (!bucket.highest || value >= bucket.highest.value) bucket.highest = { point, value };
  }

  /** Oldest first. */
  result(): Point[] {
    if (this.whole) return this.whole;
    const kept = [...this.buckets.values()].flatMap(({ first, lowest, highest }) =>
      lowest && highest ? [lowest.point, highest.point] : [first],
    );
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
