import { MILLISECOND, type Micros } from '../time.js';
import { SIGNALS, type SignalSpec } from './catalogue.js';
import { DOORS, TIRES } from './compounds.js';
import { EARLIEST } from './decode.js';
import { isObject } from './json.js';
import { readBoolean, readNumber } from './scalars.js';
import { Refusal, type Signal } from './types.js';
import { decodeValue } from './values.js';

const POLLED = [...SIGNALS.values()].filter(({ polledPaths }) => polledPaths.length > 0);
const MEMBERS: Partial<Record<SignalSpec['type'], readonly string[]>> = {
  location: ['latitude', 'longitude'],
  doors: DOORS,
  tires: TIRES,
};
const TIMED_SECTIONS = ['drive_state', 'charge_state', 'vehicle_state', 'climate_state'];

/** The member of a `vehicle_data` response at a dotted path. Undefined when it is missing. */
export function polledValue(response: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), response);
}

/** The reading as the stream would have sent it. */
function rawValue({ name, type, polledPaths }: SignalSpec, response: unknown): unknown {
  const values = polledPaths.map((path) => polledValue(response, path));
  if (values.every((value) => value === undefined)) return undefined;
  const members = MEMBERS[type];
  if (members) return Object.fromEntries(members.map((member, index) => [member, values[index]]));

  const [value] = values;
  const amount = readNumber(value);
  if (amount === undefined) return value;
  if (name === 'SoftwareUpdateExpectedDurationMinutes') return amount / 60;
  if (name === 'ACChargingPower' || name === 'DCChargingPower') {
    // A poll has one power for both kinds of charger.
    const isFast = readBoolean(polledValue(response, 'charge_state.fast_charger_present')) === true;
    return isFast === (name === 'DCChargingPower') ? amount : 0;
  }
  return value;
}

/** The sections' stamps differ by milliseconds. One time for all lets the timeline read them together. */
function timeOf(response: unknown, now: Micros): Micros {
  const stamps = TIMED_SECTIONS.map((name) => readNumber(polledValue(response, `${name}.timestamp`)) ?? 0);
  const newest = Math.round(Math.max(...stamps) * MILLISECOND);
  return newest >= EARLIEST ? Math.min(newest, now) : now;
}

/** Every reading of a `vehicle_data` response, in SI. A missing one is left out, and an unreadable one is null. */
export function signalsFromVehicleData(vin: string, response: unknown, now: Micros): Signal[] {
  const ts = timeOf(response, now);
  return POLLED.flatMap((spec) => {
    const raw = rawValue(spec, response);
    if (raw === undefined) return [];
    const value = decodeValue(spec.name, raw);
    return [{ vin, field: spec.name, value: value instanceof Refusal ? null : value, ts }];
  });
}
