/** Microseconds since the Unix epoch, or a span of them. Exact in a double until the year 2255. */
export type Micros = number;

export const MILLISECOND: Micros = 1_000;
export const SECOND: Micros = 1_000_000;
export const MINUTE: Micros = 60 * SECOND;
export const HOUR: Micros = 60 * MINUTE;
export const DAY: Micros = 24 * HOUR;

const RFC_3339 =
  /^(\d{4})-(\d\d)-(\d\d)[Tt ](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:[Zz]|([+-])([01]\d|2[0-3]):?([0-5]\d))$/;

// The fields of a car's record share one time, and follow each other.
let lastText = '';
let lastTime: Micros | null = null;

/** Reads an RFC 3339 time with an offset. Null for anything else, impossible dates included. */
export function parseTimestamp(text: string): Micros | null {
  if (text !== lastText) {
    lastTime = readTimestamp(text);
    lastText = text;
  }
  return lastTime;
}

function readTimestamp(text: string): Micros | null {
  const parts = RFC_3339.exec(text);
  if (!parts) return null;
  const year = Number(parts[1]);
  const month = Number(parts[2]);
  const day = Number(parts[3]);
  const hour = Number(parts[4]);
  const minute = Number(parts[5]);
  const second = Number(parts[6]);
  if (year < 100 || month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 59)
    return null;
  const midnight = Date.UTC(year, month - 1, day);
  if (midnight >= Date.UTC(year, month, 1)) return null;
  const offset = parts[8] ? (parts[8] === '-' ? -1 : 1) * (Number(parts[9]) * 60 + Number(parts[10])) : 0;
  const fraction = parts[7] ? Number(parts[7].slice(0, 6).padEnd(6, '0')) : 0;
  return midnight * MILLISECOND + hour * HOUR + (minute - offset) * MINUTE + second * SECOND + fraction;
}

/** RFC 3339 in UTC, with three decimals, or six when the time has them. */
export function formatTimestamp(time: Micros): string {
  const millis = Math.floor(time / MILLISECOND);
  const rest = time - millis * MILLISECOND;
  const text = new Date(millis).toISOString();
  return rest === 0 ? text : `${text.slice(0, -1)}${String(rest).padStart(3, '0')}Z`;
}

/** For times that are already known to be valid, such as validated input and database rows. */
export function toMicros(text: string): Micros {
  const time = parseTimestamp(text);
  if (time === null) throw new RangeError(`Not an RFC 3339 time: ${text}`);
  return time;
}
