import { HOUR, MINUTE, type Micros } from '../time.js';

/** Counters move in steps, and polled power is rounded to whole kilowatts. */
const STEP_ALLOWANCE_WH = 100;
const POWER_ALLOWANCE_W = 1_000;
export const POWER_MARGIN = 1.25;
/** A fall up to this size is a wobble, and counts against the total. */
export const WOBBLE_WH = 200;
/** A first reading that comes later than this is taken to count from zero. */
export const LATE_FIRST_READING: Micros = 5 * MINUTE;

/** What one of the car's energy counters gained during one charge. */
export type Counter = {
  value: number | null;
  changedAt: Micros;
  /** Whether the value dates from before this charge, and if so whether the cable was out since. */
  origin: 'this_charge' | 'same_plug' | 'earlier_plug';
  trustedWh: number;
  /** Steps too large for the power seen until then. Power is reported late, so they are judged at the end. */
  doubtedWh: number;
  doubtedSpan: Micros;
  /** The counter before its last reading, if that was a fall. The next one shows whether it was an old value. */
  beforeFall?: Counter;
};

export function startCounter(value: number | null, since: Micros, stale: boolean): Counter {
  const origin = stale ? 'earlier_plug' : 'same_plug';
  return { value, changedAt: since, origin, trustedWh: 0, doubtedWh: 0, doubtedSpan: 0 };
}

export function deliverableWh(powerW: number, span: Micros): number {
  return ((powerW * POWER_MARGIN + POWER_ALLOWANCE_W) * span) / HOUR + STEP_ALLOWANCE_WH;
}

function stepWh(counter: Counter, value: number, span: Micros, limitWh: number): number {
  if (counter.value === null) return span > LATE_FIRST_READING && value <= limitWh ? value : 0;
  const step = value - counter.value;
  const wasReset = step < -WOBBLE_WH && value < counter.value / 2;
  if (wasReset || (counter.origin === 'earlier_plug' && value <= limitWh)) return value;
  if (step > 0) return step;
  if (value === 0) return 0;
  // The counter also sinks while the car is parked, and falls at a recalibration. Neither is this charge's loss.
  return counter.origin === 'this_charge' && step >= -WOBBLE_WH ? step : 0;
}

export function readCounter(
  counter: Counter,
  value: number | null | undefined,
  at: Micros,
  peakW: number,
): Counter {
  if (value == null || value === counter.value) return counter;
  const { beforeFall, ...held } = counter;
  const span = at - counter.changedAt;
  const limitWh = deliverableWh(peakW, span);
  const step = stepWh(counter, value, span, limitWh);
  if (beforeFall && step > limitWh && value >= (beforeFall.value ?? 0))
    return readCounter(beforeFall, value, at, peakW);
  const next: Counter = { ...held, value, changedAt: at, origin: 'this_charge' };
  if (counter.origin === 'this_charge' && value < (counter.value ?? 0)) next.beforeFall = held;
  if (step <= limitWh) return { ...next, trustedWh: counter.trustedWh + step };
  return { ...next, doubtedWh: counter.doubtedWh + step, doubtedSpan: counter.doubtedSpan + span };
}

export function claimedWh({ trustedWh, doubtedWh }: Counter): number {
  return trustedWh + doubtedWh;
}

/** The gain, with any jump replaced by what `powerW` delivers in its time. Null if the car has no counter. */
export function counterGain(counter: Counter, powerW: number): number | null {
  if (counter.value === null) return null;
  const { trustedWh, doubtedWh, doubtedSpan } = counter;
  const possible = doubtedWh <= deliverableWh(powerW, doubtedSpan);
  return Math.max(0, trustedWh + (possible ? doubtedWh : (powerW * doubtedSpan) / HOUR));
}
