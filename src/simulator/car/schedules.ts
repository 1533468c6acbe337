import { SECOND } from '../../domain/time.js';
import type { CarState, Schedule, ScheduleKind } from './state.js';
import { setNextEdge } from './timetable.js';

const DAYS: Record<string, number> = {
  Sunday: 1,
  Monday: 2,
  Tuesday: 4,
  Wednesday: 8,
  Thursday: 16,
  Friday: 32,
  Saturday: 64,
  Weekdays: 62,
  All: 127,
};

const listOf = (car: CarState, kind: ScheduleKind): Schedule[] => car.schedules?.[kind] ?? [];

/** REST names the days, and a signed command gives their bits. */
function bitsOf(days: unknown): number {
  if (typeof days === 'number') return days;
  return String(days)
    .split(',')
    .reduce((bits, day) => bits | (DAYS[day] ?? 0), 0);
}

export function removeSchedule(car: CarState, kind: ScheduleKind, id: unknown): undefined {
  car.schedules = { ...car.schedules, [kind]: listOf(car, kind).filter((one) => one.id !== id) };
  setNextEdge(car);
}

/** It changes nothing before its next start or end. The car lists a precondition schedule, but does not heat by it. */
export function addSchedule(car: CarState, kind: ScheduleKind, params: Record<string, unknown>): undefined {
  const { lat, lon, days_of_week, ...rest } = params;
  const id = Number(params.id) || Math.floor(car.now / SECOND);
  const schedule = {
    ...rest,
    id,
    name: '',
    days_of_week: bitsOf(days_of_week),
    latitude: lat,
    longitude: lon,
  };
  removeSchedule(car, kind, id);
  car.schedules = { ...car.schedules, [kind]: [...listOf(car, kind), schedule] };
  setNextEdge(car);
}

/** The sections of `vehicle_data`, which come only when they are asked for. */
export function scheduleSections(car: CarState): Record<string, Record<string, unknown>> {
  return {
    charge_schedule_data: { charge_schedules: listOf(car, 'charge') },
    preconditioning_schedule_data: { precondition_schedules: listOf(car, 'precondition') },
  };
}
