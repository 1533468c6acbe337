import { formatTimestamp, parseTimestamp } from '../time.js';
import { isObject } from './json.js';
import { readBoolean, readNumber } from './scalars.js';
import type { Coordinates } from './types.js';

// Each reader gives undefined for a value that is not of its type.

/** In the order of each field's `polledPaths`. */
export const DOORS = [
  'DriverFront',
  'DriverRear',
  'PassengerFront',
  'PassengerRear',
  'TrunkFront',
  'TrunkRear',
] as const;
export const TIRES = ['FrontLeft', 'FrontRight', 'RearLeft', 'RearRight'] as const;

/** Old firmware writes a position as `(37.412374 N, 122.145867 W)`. */
const COMPASS_POSITION = /^\(?([\d.]+) ?([NS]), ?([\d.]+) ?([EW])\)?$/;

export function readLocation(raw: unknown): Coordinates | null | undefined {
  const position = typeof raw === 'string' ? fromCompass(raw) : raw;
  if (!isObject(position)) return undefined;
  if (position.latitude === null && position.longitude === null) return null;
  const latitude = readNumber(position.latitude);
  const longitude = readNumber(position.longitude);
  if (latitude === undefined || longitude === undefined) return undefined;
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) return undefined;
  // A receiver without a fix reports 0, 0.
  return latitude === 0 && longitude === 0 ? null : { latitude, longitude };
}

function fromCompass(text: string): unknown {
  const parts = COMPASS_POSITION.exec(text);
  if (!parts) return undefined;
  return {
    latitude: Number(parts[1]) * (parts[2] === 'S' ? -1 : 1),
    longitude: Number(parts[3]) * (parts[4] === 'W' ? -1 : 1),
  };
}

/**
 * Reads named flags from an object, or from text that lists those that are set. Senders leave out false
 * flags and spell the keys in several ways. The Semi's extra axles are passed over.
 */
export function flagsReader(names: readonly string[]): (raw: unknown) => Record<string, boolean> | undefined {
  const byKey = new Map(names.map((name) => [name.toLowerCase(), name]));
  return (raw) => {
    const flags = Object.fromEntries(names.map((name) => [name, false]));
    const listed = typeof raw === 'string';
    if (!listed && !isObject(raw)) return undefined;
    const given = listed ? listedFlags(raw) : Object.entries(raw);
    for (const [key, value] of given) {
      const name = byKey.get(key.replaceAll('_', '').toLowerCase());
      // Polls give an open door as any number but zero.
      const flag = typeof value === 'number' ? value !== 0 : readBoolean(value);
      if (flag === undefined || (name === undefined && !/^semi/i.test(key))) return undefined;
      if (name) flags[name] = flag;
    }
    return flags;
  };
}

function listedFlags(text: string): [string, unknown][] {
  const names = text.split(/[|,\s]+/).filter((name) => name !== '' && name !== 'ClosedAll');
  return names.map((name) => [name, true]);
}

export function readAlert(raw: unknown): unknown {
  if (!isObject(raw) || typeof raw.active !== 'boolean') return undefined;
  const started_at = readInstant(raw.started_at);
  const ended_at = readInstant(raw.ended_at);
  const audiences = raw.audiences ?? [];
  if (started_at === undefined || ended_at === undefined || !Array.isArray(audiences)) return undefined;
  return { active: raw.active, started_at, ended_at, audiences };
}

function readInstant(raw: unknown): string | null | undefined {
  if (raw === null || raw === undefined) return null;
  const time = typeof raw === 'string' ? parseTimestamp(raw) : null;
  return time === null ? undefined : formatTimestamp(time);
}

export function readError(raw: unknown): unknown {
  if (!isObject(raw)) return undefined;
  const body = raw.body ?? '';
  const tags = raw.tags ?? {};
  return typeof body === 'string' && isObject(tags) ? { body, tags } : undefined;
}
