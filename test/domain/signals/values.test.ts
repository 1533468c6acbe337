import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeValue, Refusal, SIGNALS } from '../../../src/domain/signals/index.js';

const SHUT = {
  DriverFront: false,
  DriverRear: false,
  PassengerFront: false,
  PassengerRear: false,
  TrunkFront: false,
  TrunkRear: false,
};
const NO_WARNING = { FrontLeft: false, FrontRight: false, RearLeft: false, RearRight: false };
const nested = (depth: number) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

test.each([
  ['VehicleSpeed', 100, 44.704],
  ['Odometer', '1000', 1_609_344],
  ['EnergyRemaining', { doubleValue: 51.5 }, 51_500],
  ['Power', -12, -12_000],
  ['TpmsPressureFl', '2.9', 290_000],
  ['TimeToFullCharge', 1.5, 5400],
  ['MinutesToArrival', { longValue: '2' }, 120],
  ['MediaNowPlayingElapsed', 1500, 1.5],
  ['OutsideTemp', '-1.5e1', -15],
])('%s %j is converted to SI', (field, raw, value) => {
  expect(decodeValue(field, raw)).toBeCloseTo(value, 6);
});

test.each<[string, unknown, unknown]>([
  ['Gear', 'ShiftStateD', 'D'],
  ['Gear', 'd', 'D'],
  ['Gear', 'SHIFTSTATER', 'R'],
  ['Gear', { shiftStateValue: 'ShiftStateP' }, 'P'],
  ['Gear', { shiftStateValue: 9 }, '9'],
  ['DetailedChargeState', 'DetailedChargeStateCalibrating', 'Calibrating'],
  ['SentryMode', true, 'Armed'],
  ['SentryMode', 'false', 'Off'],
  ['FdWindow', 0, 'Closed'],
  ['FdWindow', 2, 'Opened'],
  ['CenterDisplay', 7, '7'],
  ['CruiseFollowDistance', 3, '3'],
  ['ClimateKeeperMode', 'camp', 'Party'],
  ['CarType', 'modely', 'ModelY'],
  ['SettingDistanceUnit', 'km/hr', 'Kilometers'],
  ['Connectivity', 'CONNECTED', 'online'],
  ['Connectivity', 'DISCONNECTED', 'offline'],
  ['Locked', 'False', false],
  ['VehicleName', 'Unknown', 'Unknown'],
  ['VehicleName', { stringValue: '007' }, '007'],
  ['RearSeatHeaters', 1, '1'],
  ['ScheduledDepartureTime', { timeValue: { hour: 7, minute: 5 } }, '07:05:00'],
  ['ScheduledDepartureTime', '1767225600', 1_767_225_600],
  ['Location', { locationValue: { latitude: 51.5 } }, { latitude: 51.5, longitude: 0 }],
  ['Location', '(33.9 S, 70.5 W)', { latitude: -33.9, longitude: -70.5 }],
  ['DoorState', '', SHUT],
  ['DoorState', { doorValue: {} }, SHUT],
  ['DoorState', 'DriverFront|TrunkRear', { ...SHUT, DriverFront: true, TrunkRear: true }],
  ['DoorState', { TrunkFront: 16, DriverRear: 0 }, { ...SHUT, TrunkFront: true }],
  ['TpmsSoftWarnings', {}, NO_WARNING],
  ['TpmsSoftWarnings', { front_left: true }, { ...NO_WARNING, FrontLeft: true }],
  ['TpmsHardWarnings', { rearRight: true, semiRearAxleLeft: false }, { ...NO_WARNING, RearRight: true }],
  ['BrandNew', { a: ['12', 'Unknown 🚗'] }, { a: ['12', 'Unknown 🚗'] }],
  ['BrandNew', nested(32), nested(32)],
])('%s %j is stored in one spelling', (field, raw, value) => {
  expect(decodeValue(field, raw)).toEqual(value);
});

test.each<[string, unknown]>([
  ['Gear', 'ShiftStateSNA'],
  ['Gear', 'ShiftStateInvalid'],
  ['Gear', 'unknown'],
  ['Gear', {}],
  ['VehicleSpeed', ''],
  ['VehicleSpeed', 'Invalid'],
  ['DoorState', 'Invalid'],
  ['IdealBatteryRange', '999'],
  ['Location', { latitude: 0, longitude: 0 }],
])('%s %j is no value', (field, raw) => {
  expect(decodeValue(field, raw)).toBeNull();
});

test('every known field can be without a value', () => {
  for (const field of SIGNALS.keys()) {
    for (const raw of [null, { invalid: true }, '<invalid>'])
      expect(decodeValue(field, raw), field).toBeNull();
  }
});

test.each<[string, unknown]>([
  ['VehicleSpeed', 'fast'],
  ['VehicleSpeed', 'NaN'],
  ['VehicleSpeed', '0x10'],
  ['VehicleSpeed', true],
  ['VehicleSpeed', [1]],
  ['VehicleSpeed', 1e308],
  ['Odometer', -1],
  ['Soc', '1e999'],
  ['Locked', 'maybe'],
  ['Gear', 4],
  ['Gear', ['D']],
  ['Gear', 'D\0'],
  ['Location', { latitude: 91, longitude: 0 }],
  ['Location', { latitude: 48 }],
  ['DoorState', 'Sunroof'],
  ['ScheduledDepartureTime', 'soon'],
  ['VehicleName', 'a\0b'],
  ['Alert:x', 'on'],
  ['Error:x', { body: '\0' }],
  ['BrandNew', '\ud800'],
  ['BrandNew', { 'a\0': 1 }],
  ['BrandNew', [Number.POSITIVE_INFINITY]],
  ['BrandNew', nested(33)],
  ['BrandNew', JSON.parse('{"__proto__":1}')],
])('%s %j is refused by name', (field, raw) => {
  expect(decodeValue(field, raw)).toMatchObject({
    code: 'invalid_value',
    reason: expect.stringContaining(field),
  });
});

test.each([
  '',
  '__proto__',
  'constructor',
  'a/b',
  'a+',
  'Soc ',
  '#',
  'a\0',
  '\ud800',
  '$record',
  'x'.repeat(129),
])('the field name %j is refused', (field) => {
  expect(decodeValue(field, 1)).toMatchObject({ code: 'invalid_field' });
});

test('any input gives a value or a reason that PostgreSQL can store', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '1', '\0', '\ud800', '🚗') });
  const fields = fc.oneof(fc.constantFrom(...SIGNALS.keys()), text);
  fc.assert(
    fc.property(fields, fc.oneof(text, fc.double(), fc.jsonValue()), (field, raw) => {
      const result = decodeValue(field, raw);
      if (result instanceof Refusal) expect(result.reason).not.toMatch(/\0|\p{Cs}/u);
      else expect(JSON.stringify(result)).not.toMatch(/\\u(0000|d800)/);
    }),
    { seed: 2, numRuns: 3000 },
  );
});
