// When a car's charge schedules start and end. Tesla documents little, so where there is doubt this is the
// reading that is hardest on whoever relies on them.
import { offsetAt } from '../../domain/calendar.js';
import { distanceBetween } from '../../domain/geometry.js';
import { DAY, HOUR, MINUTE, type Micros } from '../../domain/time.js';
import { HOME_ZONE, waypointAt } from './roads.js';
import type { CarState, Schedule } from './state.js';

const REACH_M = 100;
const STARTS_LATE_WITHIN: Micros = 6 * HOUR;
const WAITS_WITHIN: Micros = 18 * HOUR;

interface Edge {
  kind: 'start' | 'end';
  at: Micros;
  schedule: Schedule;
}

/** When the car's clock shows this time: never in the hour that it skips, and twice in the one that it repeats. */
function instantsOf(wall: Micros, zone: string): Micros[] {
  const candidates = new Set([wall - DAY, wall + DAY].map((near) => wall - offsetAt(near, zone)));
  return [...candidates].filter((at) => at + offsetAt(at, zone) === wall);
}

/** The days are those on which it starts, so its end may fall on the next. */
function edgesOn(schedule: Schedule, day: number, zone: string): Edge[] {
  // Day 0 was a Thursday, and the lowest bit is Sunday.
  if (!(Number(schedule.days_of_week) & (1 << ((day + 4) % 7)))) return [];
  const start = Number(schedule.start_time ?? 0) * MINUTE;
  const end = Number(schedule.end_time ?? 0) * MINUTE;
  const times = { start, end: schedule.start_enabled && end <= start ? end + DAY : end };
  return (['start', 'end'] as const)
    .filter((kind) => schedule[`${kind}_enabled`])
    .flatMap((kind) => instantsOf(day * DAY + times[kind], zone).map((at) => ({ kind, at, schedule })));
}

/** In order, with both bounds. */
function edgesBetween(car: CarState, schedules: Schedule[], from: Micros, to: Micros): Edge[] {
  const edges: Edge[] = [];
  for (let day = Math.floor(from / DAY) - 2; day <= Math.floor(to / DAY) + 1; day++)
    for (const schedule of schedules) edges.push(...edgesOn(schedule, day, car.timezone ?? HOME_ZONE));
  return edges.filter(({ at }) => at >= from && at <= to).sort((a, b) => a.at - b.at);
}

const enabled = (car: CarState): Schedule[] => (car.schedules?.charge ?? []).filter((one) => one.enabled);

/** A schedule counts only on an AC cable at its own place. */
function inForce(car: CarState): Schedule[] {
  if (car.cable?.type !== 'ac') return [];
  const here = waypointAt(car.wayOut, 0);
  return enabled(car).filter(
    ({ latitude, longitude }) =>
      distanceBetween(here, { latitude: Number(latitude), longitude: Number(longitude) }) <= REACH_M,
  );
}

/** A one-time schedule is disabled by its last edge, and stays listed. */
function spend({ kind, schedule }: Edge): void {
  if (schedule.one_time && (kind === 'end' || !schedule.end_enabled)) schedule.enabled = false;
}

export function setNextEdge(car: CarState): void {
  car.scheduleDueAt = edgesBetween(car, enabled(car), car.now + 1, car.now + 15 * DAY)[0]?.at ?? null;
}

/** Gives the kinds of the latest edges that have fallen due and that count. */
export function passEdges(car: CarState): Edge['kind'][] {
  const edges = edgesBetween(car, inForce(car), car.scheduleDueAt ?? car.now, car.now);
  edges.forEach(spend);
  setNextEdge(car);
  return edges.filter(({ at }) => at === edges.at(-1)?.at).map(({ kind }) => kind);
}

/** The start that is near enough for a car on the cable to wait for. */
export function startAwaited(car: CarState): Micros | null {
  const ahead = edgesBetween(car, inForce(car), car.now + 1, car.now + WAITS_WITHIN);
  return ahead.find(({ kind }) => kind === 'start')?.at ?? null;
}

/** A start that was just missed is made up for, unless its window has ended. */
export function waitsAtPlugIn(car: CarState): boolean {
  const missed = inForce(car)
    .map((schedule) => edgesBetween(car, [schedule], car.now - STARTS_LATE_WITHIN, car.now).at(-1))
    .find((edge) => edge?.kind === 'start');
  if (missed) spend(missed);
  return !missed && startAwaited(car) !== null;
}
