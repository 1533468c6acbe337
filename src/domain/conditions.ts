import { localClock } from './calendar.js';
import { type Circle, geofenceAt } from './geofence.js';
import { asCoordinates } from './signals/readings.js';
import type { SignalValue } from './signals/types.js';
import { type Micros, SECOND } from './time.js';

export const COMPARISONS = ['eq', 'ne', 'lt', 'lte', 'gt', 'gte'] as const;

export interface Condition {
  type: 'place' | 'time' | 'signal';
  geofence_id?: number | undefined;
  inside?: boolean | undefined;
  after?: string | undefined;
  before?: string | undefined;
  weekdays?: number[] | undefined;
  field?: string | undefined;
  operator?: (typeof COMPARISONS)[number] | undefined;
  value?: unknown;
  max_age_s?: number | undefined;
}

export interface Situation {
  now: Micros;
  timezone: string;
  values: ReadonlyMap<string, { value: SignalValue; ts: Micros }>;
  geofences: readonly (Circle & { id: number })[];
}

/** Null when what the condition asks about is unknown. */
export function holds(condition: Condition, situation: Situation): boolean | null {
  return { place: atPlace, time: inWindow, signal: compares }[condition.type](condition, situation);
}

function known(field: string, { max_age_s }: Condition, { values, now }: Situation): SignalValue {
  const held = values.get(field);
  return !held || now - held.ts > (max_age_s ?? Infinity) * SECOND ? null : held.value;
}

function atPlace(condition: Condition, situation: Situation): boolean | null {
  const fence = situation.geofences.find(({ id }) => id === condition.geofence_id);
  const point = asCoordinates(known('Location', condition, situation));
  if (!fence || !point) return null;
  return Boolean(geofenceAt([fence], point)) === (condition.inside ?? true);
}

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

function inWindow({ after = '00:00', before = '24:00', weekdays }: Condition, situation: Situation): boolean {
  const { weekday, minuteOfDay } = localClock(situation.now, situation.timezone);
  const started = minuteOfDay >= minutesOf(after);
  const unfinished = minuteOfDay < minutesOf(before);
  if (after < before ? !(started && unfinished) : !(started || unfinished)) return false;
  // The hours after midnight belong to the day on which the window opened.
  const openedOn = started ? weekday : weekday - 1 || 7;
  return weekdays?.includes(openedOn) ?? true;
}

function compares(condition: Condition, situation: Situation): boolean | null {
  const { field = '', operator = 'eq', value } = condition;
  return compare(known(field, condition, situation), operator, value);
}

/** Null when the actual value is unknown, or of a type that cannot be compared so. */
export function compare(
  actual: SignalValue,
  operator: (typeof COMPARISONS)[number],
  value: unknown,
): boolean | null {
  if (actual === null || typeof actual !== typeof value) return null;
  if (operator === 'eq') return actual === value;
  if (operator === 'ne') return actual !== value;
  if (typeof actual !== 'number' || typeof value !== 'number') return null;
  return { lt: actual < value, lte: actual <= value, gt: actual > value, gte: actual >= value }[operator];
}
