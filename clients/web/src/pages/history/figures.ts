import type { Drive } from '@voltrail/client';

/** Null when no value is known, so that unknown never reads as zero. */
export function sumKnown(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length ? known.reduce((sum, value) => sum + value, 0) : null;
}

export function ratio(part: number | null, whole: number | null): number | null {
  return part === null || !whole ? null : part / whole;
}

export function levelChange(span: Pick<Drive, 'start_battery_level' | 'end_battery_level'>): string {
  const level = (value: number | null) => (value === null ? '–' : `${Math.round(value)}%`);
  return `${level(span.start_battery_level)} → ${level(span.end_battery_level)}`;
}

export function journey(span: Pick<Drive, 'start_place' | 'end_place' | 'ended_at'>): string {
  if (span.ended_at === null) return 'Under way';
  return `${span.start_place ?? 'Unnamed place'} → ${span.end_place ?? 'Unnamed place'}`;
}
