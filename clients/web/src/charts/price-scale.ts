import { wallClock } from '../kit/zones';
import type { Stretch } from './points';

const HOUR_MS = 3_600_000;
const HOUR_STEPS = [1, 2, 3, 4, 6, 12, 24];

export interface PriceStep extends Stretch {
  price: number;
}

/** Round prices to draw lines at, rising. They take in zero and every given price. */
export function priceTicks(prices: number[]): number[] {
  const [low, high] = [Math.min(0, ...prices), Math.max(0, ...prices)];
  const rough = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((size) => size * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const last = Math.max(first + 1, Math.ceil(high / step));
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** About `most` round hours of the zone's clocks, or its midnights if the span is long. */
export function hourTicks(
  { from, to }: Stretch,
  timezone: string,
  most: number,
): { at: number; isMidnight: boolean }[] {
  const wallAt = (at: number): Date => new Date(`${wallClock(at, timezone)}Z`);
  const hours = (to - from) / HOUR_MS;
  const step = HOUR_STEPS.find((size) => hours / size <= most) ?? 24;
  const ticks = [];
  // Some zones are half an hour off.
  const first = Math.floor(from / 1000) * 1000 - (wallAt(from).getTime() % HOUR_MS);
  for (let at = first; at < to; at += HOUR_MS) {
    const hour = wallAt(at).getUTCHours();
    if (at >= from && hour % step === 0) ticks.push({ at, isMidnight: hour === 0 });
  }
  const every = Math.ceil(hours / step / most);
  return ticks.filter((_, index) => index % every === 0);
}

/** The parts of the span that have no price. The steps must be in order. */
export function holesIn(steps: Stretch[], span: Stretch): Stretch[] {
  return [...steps, { from: span.to }]
    .map(({ from }, index) => ({ from: steps[index - 1]?.to ?? span.from, to: from }))
    .filter(({ from, to }) => to > from);
}
