import { offsetAt } from '../domain/calendar.js';
import { DAY, HOUR, type Micros } from '../domain/time.js';
import { HOME_ZONE } from './car/roads.js';
import { between, round } from './car/state.js';

/** Hundredths for a kWh, by the local hour: cheap at night and at noon, and dear in the evening. */
// biome-ignore format: a table
const USUAL_DAY = [
  10, 9, 8, 8, 8, 9, 12, 15, 14, 11, 9, 7,
  6, 6, 7, 9, 12, 16, 19, 19, 16, 14, 12, 11,
];

/** The same for the same seed and index. */
const luck = (seed: number, index: number, low: number, high: number): number =>
  between({ random: Math.imul(index, 7919) + seed }, low, high);

/** A made-up wholesale price for a kWh, for the interval that starts then. Days and intervals vary by chance. */
export function marketPrice(start: Micros, seed = 1): number {
  const wall = start + offsetAt(start, HOME_ZONE);
  const usual = (USUAL_DAY[Math.floor((wall % DAY) / HOUR)] ?? 0) / 100;
  const ofDay = luck(seed, Math.floor(wall / DAY), 0.7, 1.3);
  return round(usual * ofDay + luck(seed, Math.floor(start / (HOUR / 4)), -0.015, 0.015), 4);
}
