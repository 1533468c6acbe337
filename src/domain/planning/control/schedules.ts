import { offsetAt } from '../../calendar.js';
import { HOUR, MINUTE, type Micros } from '../../time.js';
import type { Window } from '../types.js';
import type { Schedule, Slot, Step } from './types.js';

/** How many windows a car is given. There are ids to spare for those of a plan that is being replaced. */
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

/** A car is told an end as a time of day, so it would cut a longer window short by a day. */
const LONGEST_WITH_END: Micros = 22 * HOUR;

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
  const open = slots.findIndex((slot) => slot === slots.at(-1) || slot.to - slot.from > LONGEST_WITH_END);
  return slots.slice(0, open + 1).map((slot, index) => (index === open ? { ...slot, to: null } : slot));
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
export const isSpent = ({ from, to, sure }: Schedule, now: Micros): boolean => sure && (to ?? from) <= now;

/** One change to what the car holds. */
export interface Edit {
  step: Step;
  /** It is safe only while the car charges, which makes up for whatever the half-built plan lacks. */
  whileCharging: boolean;
}

export interface Comparison {
  ahead: Slot[];
  /** Those ahead that the car does not hold. */
  missing: Slot[];
  /** Those that may still act, and serve no slot. */
  stray: Schedule[];
  edit: Edit | null;
}

const hasEnd = ({ to }: Slot): boolean => to !== null;

/** The next change. Whichever is the last to arrive, the car holds enough to meet its target. */
function nextEdit(
  schedules: Schedule[],
  { ahead, missing, stray }: Omit<Comparison, 'edit'>,
  now: Micros,
): Edit | null {
  const remove = ({ id }: Schedule, whileCharging: boolean): Edit => ({
    step: { kind: 'unschedule', id },
    whileCharging,
  });
  // From the last to the first, so that the car never gets an end without the starts after it.
  const slot = missing.at(-1);
  if (!slot) {
    // A stray start does no harm to a car that is to charge until it is full.
    const harmful = stray.find((held) => hasEnd(held) || ahead.length > 0);
    return harmful ? remove(harmful, ahead.length === 0) : null;
  }
  const live = schedules.filter((held) => !isSpent(held, now));
  const completes = missing.length === 1 && stray.length <= 1;
  const ends = live.filter(hasEnd);
  if (!completes && ends[0] && ends.some((held) => stray.includes(held) || held.from < slot.from))
    return remove(ends[0], true);
  const replaced = completes ? stray[0] : undefined;
  const spent = schedules.find((held) => isSpent(held, now));
  const id =
    (replaced ?? spent)?.id ?? SCHEDULE_IDS.find((one) => !schedules.some((held) => held.id === one));
  if (id === undefined) return stray[0] ? remove(stray[0], true) : null;
  return {
    step: { kind: 'schedule', id, slot },
    whileCharging: !completes && hasEnd(slot) && stray.length > 0,
  };
}

export function compare(held: Schedule[], slots: Slot[], now: Micros): Comparison {
  const schedules = held.toSorted((a, b) => a.from - b.from);
  const ahead = slots.filter((slot) => !hasBegun(slot, now));
  const missing = ahead.filter((slot) => !schedules.some((one) => serves(one, slot, now)));
  const stray = schedules.filter(
    (one) => !isSpent(one, now) && !slots.some((slot) => serves(one, slot, now)),
  );
  const edit = nextEdit(schedules, { ahead, missing, stray }, now);
  // A window that has begun has no schedule, so the old plan must stand until the car is in it.
  const needsStart = ahead.length < slots.length && stray.length > 0;
  return { ahead, missing, stray, edit: edit && needsStart ? { ...edit, whileCharging: true } : edit };
}
