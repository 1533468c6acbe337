import { median, whole } from '../report.js';

/** Two cells of a table: the median and the range. */
export function spread(values: number[], show: (value: number) => string = whole): [string, string] {
  return [show(median(values)), `${show(Math.min(...values))} to ${show(Math.max(...values))}`];
}
