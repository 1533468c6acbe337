import type { Trip } from '@voltrail/client';
import { type Format, withQuery } from '../../kit';
import { dayBegins, daysOf } from './days';

export const NAME_FIELD = { name: 'name', label: 'Name', type: 'text', required: true } as const;
export const DAY_FIELDS = [
  { name: 'start_date', label: 'First day', type: 'date', required: true },
  { name: 'end_date', label: 'Last day', type: 'date', required: true },
] as const;

export function assertInOrder({ start_date, end_date }: { start_date: string; end_date: string }): void {
  if (end_date < start_date) throw new Error('The last day must not be before the first day.');
}

/** An automatic trip has no id, so it is found by its car and start. */
export function tripPath({ id, vehicle_id, started_at }: Trip): string {
  return id === null ? withQuery('/trips/at', { vehicle: vehicle_id, time: started_at }) : `/trips/${id}`;
}

export function tripName(trip: Trip, format: Format): string {
  return trip.name ?? `Trip of ${format.date(trip.started_at)}`;
}

export function tripDates(trip: Trip, format: Format): string {
  const { first, last } = daysOf(trip, format.timezone);
  const start = format.dateTime(trip.started_at);
  if (!last) return `${start} – under way`;
  const wholeDays = Date.parse(trip.started_at) === Date.parse(dayBegins(first, format.timezone));
  if (wholeDays) return first === last ? format.date(first) : `${format.date(first)} – ${format.date(last)}`;
  return `${start} – ${(first === last ? format.time : format.dateTime)(trip.ended_at)}`;
}
