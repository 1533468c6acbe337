import { DAY, HOUR, type Micros } from '../../domain/time.js';
import { PLACES } from './roads.js';
import type { CarState } from './state.js';

/** How far the clock at the car's home is ahead of UTC, by its longitude. */
export function utcOffset(car: Pick<CarState, 'home'>): Micros {
  return Math.round(PLACES[car.home].longitude / 15) * HOUR;
}

/** Seasons, passing fronts and the time of day. Cars that live together get the same weather. */
export function outsideC(car: Pick<CarState, 'home' | 'now'>): number {
  const days = (car.now + utcOffset(car)) / DAY;
  const wave = (period: number, peak: number): number => Math.cos((2 * Math.PI * (days - peak)) / period);
  return 15 + 7 * wave(365.25, 205) + 3 * wave(11.3, 0) + 2 * wave(4.7, 1) + 5.5 * wave(1, 15 / 24);
}
