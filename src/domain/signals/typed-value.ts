import { isObject, type JsonObject } from './json.js';

const NUMBER_KEYS = new Set(['intValue', 'longValue', 'floatValue', 'doubleValue']);
const INTEGER = /^-?\d{1,15}$/;

/**
 * Takes a value out of the vendor's one-key wrapper, such as `{doubleValue: 71.5}`, and gives it as the
 * vendor's MQTT output would. Anything else comes back as it is.
 */
export function unwrap(value: unknown): unknown {
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  const key = keys[0];
  if (key === undefined || keys.length > 1) return value;
  const inner = value[key];
  if (key === 'invalid' && inner === true) return null;
  if (!key.endsWith('Value')) return value;
  // Protobuf writes a 64-bit integer as a string, an enum value that it does not know as a number,
  // and may leave out members that are zero.
  if (NUMBER_KEYS.has(key)) return typeof inner === 'string' && INTEGER.test(inner) ? Number(inner) : inner;
  if (typeof inner === 'number') return String(inner);
  if (key === 'locationValue' && isObject(inner)) return { latitude: 0, longitude: 0, ...inner };
  if (key === 'timeValue' && isObject(inner)) return timeOfDay(inner);
  return inner;
}

export function isEmptyObject(value: unknown): boolean {
  return isObject(value) && Object.keys(value).length === 0;
}

function timeOfDay(time: JsonObject): unknown {
  const parts = [time.hour ?? 0, time.minute ?? 0, time.second ?? 0];
  return parts.every(Number.isInteger) ? parts.map((part) => String(part).padStart(2, '0')).join(':') : time;
}
