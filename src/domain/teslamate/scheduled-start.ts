import { addDays, instantOf, localDate, offsetAt } from '../calendar.js';
import { heldIn } from '../signals/readings.js';
import { DAY, formatTimestamp, MILLISECOND, type Micros, parseTimestamp, SECOND } from '../time.js';
import type { StatusInput } from './input.js';

/** The web app reads the start by this rule too, and has no more of a car. */
type Car = Pick<StatusInput, 'signals' | 'timezone'>;

/** The stream counts its seconds as if the car's clock stood in this zone. */
const STREAM_ZONE = 'America/Los_Angeles';
const TIME_OF_DAY = /^\d\d?:\d\d(:\d\d)?$/;
/** A car without a start may send 0. */
const FURTHEST: Micros = 366 * DAY;

/** What a clock shows, counted as if it were UTC. */
type Wall = Micros;

const wallOf = (text: string): Wall => Date.parse(`${text.replace(/(?<=\d)T/, ' ')} UTC`) * MILLISECOND;

function startOf({ signals, timezone }: Car, sent: Micros): Micros | null {
  const given = heldIn(signals, 'ScheduledChargingStartTime');
  const believable = (time: Micros): boolean => Math.abs(time - sent) < FURTHEST;
  if (typeof given === 'number') {
    const time = Math.round(given) * SECOND;
    if (!believable(time)) return null;
    const isPolled = given === heldIn(signals, 'PolledChargingStartTime');
    return isPolled ? time : instantOf(time + offsetAt(time, STREAM_ZONE), timezone);
  }
  if (typeof given !== 'string') return null;
  if (TIME_OF_DAY.test(given)) {
    const on = (days: number): Micros =>
      instantOf(wallOf(`${addDays(localDate(sent, timezone), days)} ${given}`), timezone);
    return on(0) >= sent ? on(0) : on(1);
  }
  const wall = wallOf(given);
  return parseTimestamp(given) ?? (believable(wall) ? instantOf(wall, timezone) : null);
}

/** In UTC, from each of the forms in which a car says when it will start to charge. */
export function scheduledStart(car: Car): string | null {
  const sent = car.signals.get('ScheduledChargingStartTime')?.ts ?? 0;
  const pending = car.signals.get('ScheduledChargingPending');
  const isOver = pending?.value === false && pending.ts > sent;
  const start = isOver ? null : startOf(car, sent);
  return start === null ? null : `${formatTimestamp(start).slice(0, 19)}Z`;
}
