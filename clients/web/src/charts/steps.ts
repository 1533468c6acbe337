import type uPlot from 'uplot';
import { stepRuns } from './points';

/** uPlot's own steps clip their gaps out of one line, which also erases a short peak between two gaps. */
export const stepPaths: uPlot.Series.PathBuilder = (plot, column) => {
  const scale = plot.series[column]?.scale ?? 'y';
  const [stroke, fill] = [new Path2D(), new Path2D()];
  const floor = Math.min(plot.valToPos(0, scale, true), plot.bbox.top + plot.bbox.height);
  for (const run of stepRuns(plot.data[0], plot.data[column] ?? [])) {
    const corners = run.map(
      ([x, y]) => [plot.valToPos(x, 'x', true), plot.valToPos(y, scale, true)] as const,
    );
    const [[left, first] = [0, 0], [right, last] = [0, 0]] = [corners[0], corners.at(-1)];
    stroke.moveTo(left, first);
    fill.moveTo(left, floor);
    for (const corner of corners) {
      stroke.lineTo(...corner);
      fill.lineTo(...corner);
    }
    // A lone reading still leaves a mark.
    if (right - left < 2) stroke.lineTo(left + 2, last);
    fill.lineTo(right, floor);
  }
  return { stroke, fill };
};

/** The reading that holds at the cursor, which may not be the nearest. */
export function heldIndex(plot: uPlot, nearest: number, at: number): number {
  const xs = plot.data[0];
  let index = nearest;
  while (index > 0 && (xs[index] ?? at) > at) index--;
  while ((xs[index + 1] ?? Infinity) <= at) index++;
  return index;
}
