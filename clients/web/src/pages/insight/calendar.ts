import { instantAt } from '../../kit';

/** A chart time for YYYY-MM: mid-month, so that no time zone moves it into another month. */
export function middleOfMonth(month: string): string {
  return `${month}-15T12:00:00Z`;
}

/** A chart time for YYYY-MM-DD: noon of that day in the given zone. */
export function middleOfDay(date: string, timeZone: string): string {
  return instantOf(`${date}T12:00:00`, timeZone);
}

export function startOfDay(date: string, timeZone: string): string {
  return instantOf(`${date}T00:00:00`, timeZone);
}

function instantOf(wallClock: string, timeZone: string): string {
  return new Date(instantAt(Date.parse(`${wallClock}Z`), timeZone)).toISOString();
}
