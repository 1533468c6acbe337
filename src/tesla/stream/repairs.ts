// What Tesla's server mends in a record before it publishes it.
import { isObject } from '../../domain/signals/index.js';
import type { JsonMessage } from './proto-json.js';

const LOCATION = /^\((\d+\.\d+) ([NS]), (\d+\.\d+) ([EW])\)$/;
const SCIENTIFIC = /^[+-]?\d*\.\d+[eE][+-]?\d+$/;
/** Ten thousand years, which no timestamp may reach. */
const TOO_MANY_SECONDS = 315_576_000_000;

/** Older firmware sends every value as a string. */
export function repairDatum(datum: JsonMessage): JsonMessage {
  const text = isObject(datum.value) ? datum.value.stringValue : undefined;
  if (typeof text !== 'string') return datum;
  const place = datum.key === 'Location' && LOCATION.exec(text);
  if (place) {
    const latitude = Number(place[1]) * (place[2] === 'S' ? -1 : 1);
    const longitude = Number(place[3]) * (place[4] === 'W' ? -1 : 1);
    return { ...datum, value: { locationValue: { latitude, longitude } } };
  }
  const number = SCIENTIFIC.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(number) ? { ...datum, value: { stringValue: number.toFixed(5) } } : datum;
}

/** Some firmware puts milliseconds where an alert's seconds belong. */
export function repairAlertTime(time: JsonMessage): JsonMessage {
  const count = Number(time.seconds);
  if (count < TOO_MANY_SECONDS) return time;
  return { seconds: Math.floor(count / 1000), nanos: (count % 1000) * 1_000_000 };
}
