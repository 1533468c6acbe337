import { offsetAt } from '../../calendar.js';
import { HOUR, MINUTE, type Micros } from '../../time.js';
import type { Window } from '../types.js';
import type { Schedule, Slot } from './types.js';

/** How many windows a car is given. While one plan replaces another, it holds both. */
export const MOST_SCHEDULES = 6;

/** Tesla's app numbers a schedule by the Unix time of its making, so these, from 1972, are never the owner's. */
export const SCHEDULE_IDS: readonly number[] = Array.from(
  { length: 2 * MOST_SCHEDULES },
  (_, index) => 86_000_001 + index,
);

/** A start that is nearer could pass before the car has its schedule. */
const LEAD: Micros = 3 * MINUTE;
/** A schedule that charges this much longer than needed is not worth a command. */
const TOLERANCE: Micros = 10 * MINUTE;

export const hasBegun = ({ from }: Slot, now: Micros): boolean => from <= now + LEAD;

export const doubted = (schedules: Schedule[]): Schedule[] =>
  schedules.map((schedule) => ({ ...schedule, sure: false }));

function isRepeated(time: Micros, zone: string): boolean {
  const [before, after] = [offsetAt(time - 2 * HOUR, zone), offsetAt(time + 2 * HOUR, zone)];
  const shift = before - after;
  return shift > 0 && offsetAt(time - shift, zone) === before && offsetAt(time + shift, zone) === after;
}

/** The nearest whole minute in a direction that the clocks show only once, since a car knows only those. */
function onTheClock(time: Micros, direction: 1 | -1, zone: string): Micros {
  let minute = direction * Math.ceil((direction * time) / MINUTE) * MINUTE;
  while (isRepeated(minute, zone)) minute += direction * MINUTE;
  return minute;
}

/** Slots only ever widen their windows. */
export function slotsOf(windows: readonly Window[], zone: string): Slot[] {
  const slots: Window[] = [];
  for (const window of windows) {
    const [from, to] = [onTheClock(window.from, -1, zone), onTheClock(window.to, 1, zone)];
    const last = slots.at(-1);
    if (last && from <= last.to + LEAD) last.to = to;
    else slots.push({ from, to });
  }
  return slots.map((slot) => (slot === slots.at(-1) ? { ...slot, to: null } : slot));
}

const isWithinTolerance = (extra: Micros): boolean => extra >= 0 && extra <= TOLERANCE;

function serves(schedule: Schedule, slot: Slot, now: Micros): boolean {
  const ends =
    schedule.to === null || slot.to === null
      ? schedule.to === slot.to
      : isWithinTolerance(schedule.to - slot.to);
  const starts = hasBegun(slot, now)
    ? hasBegun(schedule, now)
    : schedule.from > now && isWithinTolerance(slot.from - schedule.from);
  return schedule.sure && starts && ends;
}

/** A one-time schedule does nothing more once its times have passed. */
const isSpent = ({ from, to, sure }: Schedule, now: Micros): boolean => sure && (to ?? from) <= now;

export interface Comparison {
  ahead: Slot[];
  /** Those ahead that the car does not hold. */
  missing: Slot[];
  /** Those that may still act, and serve no slot. */
  stray: Schedule[];
}

export function compare(schedules: Schedule[], slots: Slot[], now: Micros): Comparison {
  const ahead = slots.filter((slot) => !hasBegun(slot, now));
  return {
    ahead,
    missing: ahead.filter((slot) => !schedules.some((held) => serves(held, slot, now))),
    stray: schedules.filter((held) => !isSpent(held, now) && !slots.some((slot) => serves(held, slot, now))),
  };
}

/**
 * Where the next schedule goes. One that the car may be relying on is replaced only by the last that is
 * missing, so that no failure leaves it with half of each plan.
 */
export function idFor(
  schedules: Schedule[],
  { missing, stray }: Comparison,
  now: Micros,
): number | undefined {
  const useless = schedules.find((held) => !held.sure || isSpent(held, now));
  const unused = SCHEDULE_IDS.find((id) => !schedules.some((held) => held.id === id));
  const replaced = missing.length === 1 ? stray[0] : undefined;
  return (replaced ?? useless)?.id ?? unused ?? stray[0]?.id;
}
