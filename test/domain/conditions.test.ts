import { expect, it } from 'vitest';
import { type Condition, holds } from '../../src/domain/conditions.js';
import { HOUR, toMicros } from '../../src/domain/time.js';

// Tuesday 00:30 in Berlin.
const now = toMicros('2026-03-02T23:30:00Z');
const home = { latitude: 52, longitude: 13 };
const values = new Map(
  Object.entries({ Location: home, BatteryLevel: 40, Gear: null }).map(([field, value]) => [
    field,
    { value, ts: now - HOUR },
  ]),
);
const geofences = [
  { id: 1, ...home, radius: 50 },
  { id: 2, ...home, latitude: 53, radius: 50 },
];

it.each<[Condition, boolean | null]>([
  [{ type: 'time', after: '22:00', before: '06:00', weekdays: [1] }, true],
  [{ type: 'time', after: '22:00', before: '06:00', weekdays: [2] }, false],
  [{ type: 'time', before: '00:30' }, false],
  [{ type: 'time', after: '00:30', weekdays: [2] }, true],
  [{ type: 'place', geofence_id: 1 }, true],
  [{ type: 'place', geofence_id: 2 }, false],
  [{ type: 'place', geofence_id: 2, inside: false }, true],
  [{ type: 'place', geofence_id: 3, inside: false }, null],
  [{ type: 'place', geofence_id: 2, inside: false, max_age_s: 60 }, null],
  [{ type: 'signal', field: 'BatteryLevel', operator: 'lt', value: 40 }, false],
  [{ type: 'signal', field: 'BatteryLevel', operator: 'lte', value: 40 }, true],
  [{ type: 'signal', field: 'BatteryLevel', operator: 'ne', value: '40' }, null],
  [{ type: 'signal', field: 'Gear', operator: 'ne', value: 'D' }, null],
  [{ type: 'signal', field: 'Locked', operator: 'ne', value: true }, null],
])('%j gives %s', (condition, expected) => {
  expect(holds(condition, { now, timezone: 'Europe/Berlin', values, geofences })).toBe(expected);
});
