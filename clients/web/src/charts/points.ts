export type Value = number | null;

/** One moment of a chart. `index` is its place in the caller's lists, and null where nothing is known. */
export interface Point {
  at: number;
  index: number | null;
}

export interface Stretch {
  from: number;
  to: number;
}

/** The readings in order, with a break at the start of each unknown stretch and the last one held to `end`. */
export function pointsOf(xs: number[], breaks: Stretch[] = [], end?: number): Point[] {
  const known = xs.map((at, index): Point => ({ at, index }));
  const first = xs.reduce((least, at) => Math.min(least, at), Infinity);
  const last = end ?? xs.reduce((most, at) => Math.max(most, at), -Infinity);
  const unknown = breaks
    .filter(({ from }) => from >= first && from < last)
    .map(({ from }): Point => ({ at: from, index: null }));
  // The sort is stable, so a break follows a reading of the same moment.
  const points = [...known, ...unknown].sort((a, b) => a.at - b.at);
  const newest = points.at(-1);
  return newest && last > newest.at ? [...points, { ...newest, at: last }] : points;
}

/** The corners of each unbroken run of steps. A value holds up to the next point, be that a break. */
export function stepRuns(xs: ArrayLike<number>, ys: ArrayLike<Value | undefined>): [number, number][][] {
  const runs: [number, number][][] = [];
  for (let index = 0; index < xs.length; index++) {
    const [x, y] = [xs[index], ys[index]];
    if (x === undefined || y == null) continue;
    if (ys[index - 1] == null) runs.push([]);
    runs.at(-1)?.push([x, y], [xs[index + 1] ?? x, y]);
  }
  return runs;
}

/** Puts series that change at different times on one axis, each holding its value meanwhile. */
export function alignSteps(series: { at: number; value: Value }[][]): { x: number[]; columns: Value[][] } {
  const x = [...new Set(series.flat().map(({ at }) => at))].sort((a, b) => a - b);
  const columns = series.map((steps) => {
    const changes = new Map(steps.map(({ at, value }) => [at, value]));
    let held: Value = null;
    return x.map((at) => {
      if (changes.has(at)) held = changes.get(at) ?? null;
      return held;
    });
  });
  return { x, columns };
}
