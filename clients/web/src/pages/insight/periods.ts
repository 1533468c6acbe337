export const LENGTHS = ['week', 'month', 'year'] as const;
export type Length = (typeof LENGTHS)[number];

const midnight = (date: string): Date => new Date(`${date}T00:00:00Z`);

export function isDay(text: string): boolean {
  return /^(19[7-9]|2[01]\d)\d-\d\d-\d\d$/.test(text) && midnight(text).toJSON()?.startsWith(text) === true;
}

/** The first day of the week, month or year that lies `shift` of them after the one that holds the date. */
export function firstDay(date: string, by: Length, shift = 0): string {
  const day = midnight(date);
  if (by === 'week') day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7) + 7 * shift);
  else if (by === 'month') day.setUTCMonth(day.getUTCMonth() + shift, 1);
  else day.setUTCFullYear(day.getUTCFullYear() + shift, 0, 1);
  return day.toISOString().slice(0, 10);
}

export function periodName(first: string, by: Length): string {
  if (by === 'year') return first.slice(0, 4);
  const start = midnight(first);
  const options = { year: 'numeric', timeZone: 'UTC' } as const;
  if (by === 'month') return start.toLocaleDateString(undefined, { ...options, month: 'long' });
  const days = new Intl.DateTimeFormat(undefined, { ...options, month: 'short', day: 'numeric' });
  return days.formatRange(start, start.getTime() + 6 * 86_400_000);
}
