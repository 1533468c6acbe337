import { daysBetween, type LocalDate } from '../calendar.js';
import { addMonths } from '../months.js';

export const REMINDER_STATES = ['upcoming', 'soon', 'due', 'done'] as const;

export interface Reminder {
  due_on: LocalDate | null;
  due_odometer_m: number | null;
  every_months: number | null;
  every_m: number | null;
  notice_days: number | null;
  notice_m: number | null;
  done: boolean;
}

export interface Standing {
  status: (typeof REMINDER_STATES)[number];
  days_left: number | null;
  distance_left_m: number | null;
}

/** The date or the distance, whichever comes first. */
export function standingOf(reminder: Reminder, today: LocalDate, odometer: number | null): Standing {
  const { due_on, due_odometer_m, notice_days, notice_m, done } = reminder;
  if (done) return { status: 'done', days_left: null, distance_left_m: null };
  const days_left = due_on === null ? null : daysBetween(today, due_on);
  const distance_left_m = due_odometer_m === null || odometer === null ? null : due_odometer_m - odometer;
  const within = (days: number, metres: number): boolean =>
    (days_left ?? Infinity) <= days || (distance_left_m ?? Infinity) <= metres;
  const ahead = within(notice_days ?? 0, notice_m ?? 0) ? 'soon' : 'upcoming';
  return { status: within(0, 0) ? 'due' : ahead, days_left, distance_left_m };
}

/** A repeating one counts on from the service. Without an odometer, it counts from where it was due. */
export function afterService(
  { every_months, every_m, due_odometer_m }: Reminder,
  service: { done_on: LocalDate; odometer_m: number | null },
): Partial<Reminder> {
  if (every_months === null && every_m === null) return { done: true };
  const from = service.odometer_m ?? due_odometer_m;
  return {
    done: false,
    due_on: every_months === null ? null : addMonths(service.done_on, every_months),
    due_odometer_m: every_m === null || from === null ? null : from + every_m,
  };
}
