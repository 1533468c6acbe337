import { isTimeZone, offsetAt } from '../../../../domain/calendar.js';
import { OperatorError } from '../../../../domain/errors.js';
import { DAY, MINUTE, type Micros } from '../../../../domain/time.js';
import type { SourceOptions } from '../source.js';

// A `wall` time is what a clock on the wall showed, counted as if it were UTC.

/** Rows that are logged a little out of order do not start the repeated hour. */
export const JITTER: Micros = 2 * MINUTE;

/** No zone is ever assumed. `which` tells the user where to find theirs, as in "set in your TeslaFi account". */
export function zoneOf({ timezone }: SourceOptions, logger: string, which: string): string {
  if (timezone && isTimeZone(timezone)) return timezone;
  const cause = timezone
    ? `${JSON.stringify(timezone.slice(0, 40))} is not a time zone.`
    : `${logger}'s times carry no zone.`;
  throw new OperatorError(
    `${cause} Give the one ${which}, such as --timezone Europe/Berlin (API: timezone).`,
  );
}

/** Finds the instants at which a zone's clocks showed a time: two in the repeated hour, none in the skipped. */
export function instantsIn(zone: string): (wall: Micros) => Micros[] {
  const offsetsByDay = new Map<number, Micros[]>();
  return (wall) => {
    const day = Math.floor(wall / DAY);
    const offsets = offsetsByDay.get(day) ?? [
      ...new Set([offsetAt((day - 1) * DAY, zone), offsetAt((day + 2) * DAY, zone)]),
    ];
    offsetsByDay.set(day, offsets);
    const instants = offsets.map((offset) => wall - offset);
    return instants.length === 1 ? instants : instants.filter((time) => time + offsetAt(time, zone) === wall);
  };
}
