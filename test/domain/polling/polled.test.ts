import { expect, test } from 'vitest';
import { activityOf, newsIn } from '../../../src/domain/polling/index.js';
import { signalsFromVehicleData } from '../../../src/domain/signals/polled.js';
import { SECOND, toMicros } from '../../../src/domain/time.js';

const VIN = '5YJ3E1EA7KF000001';
const NOW = toMicros('2026-03-02T08:00:00Z');
const signalsOf = (response: unknown) => signalsFromVehicleData(VIN, response, NOW);
const valuesOf = (response: unknown) =>
  Object.fromEntries(signalsOf(response).map(({ field, value }) => [field, value]));

test('converts readings to SI, and leaves out what the response lacks', () => {
  expect(
    valuesOf({
      state: 'online',
      drive_state: { speed: 50, power: -12, shift_state: 'D', latitude: 48.1, longitude: 11.5 },
      vehicle_state: {
        ...{ df: 0, dr: 0, pf: 1, pr: 0, ft: 0, rt: 32 },
        software_update: { expected_duration_sec: 2700 },
      },
    }),
  ).toEqual({
    Connectivity: 'online',
    VehicleSpeed: expect.closeTo(22.352),
    Power: -12_000,
    Gear: 'D',
    Location: { latitude: 48.1, longitude: 11.5 },
    DoorState: {
      DriverFront: false,
      DriverRear: false,
      PassengerFront: true,
      PassengerRear: false,
      TrunkFront: false,
      TrunkRear: true,
    },
    SoftwareUpdateExpectedDurationMinutes: 2700,
  });
});

test("records who is present, the energy left and the modules' temperatures", () => {
  expect(
    valuesOf({
      charge_state: { energy_remaining: 47.5, module_temp_min: 18.5, module_temp_max: 21 },
      vehicle_state: { is_user_present: true },
    }),
  ).toEqual({ EnergyRemaining: 47_500, ModuleTempMin: 18.5, ModuleTempMax: 21, DriverSeatOccupied: true });
});

test.each([
  ['lychee', 'ModelS'],
  ['models2', 'ModelS'],
  ['tamarind', 'ModelX'],
])('reads the car type %s as %s', (car_type, CarType) => {
  expect(valuesOf({ vehicle_config: { car_type } })).toEqual({ CarType });
});

test.each([null, '<invalid>', 'soup', {}])('reads %j as null, never as zero', (bad) => {
  const values = valuesOf({ charge_state: { battery_level: bad, charger_power: bad }, drive_state: bad });
  expect(values).toEqual({ BatteryLevel: null, ACChargingPower: null, DCChargingPower: null });
});

test.each([
  [true, 0, 11_000],
  [false, 11_000, 0],
])('gives the power to one kind of charger (fast: %s)', (fast_charger_present, ac, dc) => {
  const values = valuesOf({ charge_state: { charger_power: 11, fast_charger_present } });
  expect(values).toMatchObject({ ACChargingPower: ac, DCChargingPower: dc });
});

test.each([
  [NOW / 1000 - 3000, NOW - 3 * SECOND],
  [NOW / 1000 + 3000, NOW],
  [0, NOW],
  ['<invalid>', NOW],
])("takes the car's time when it is believable (%s)", (timestamp, ts) => {
  expect(signalsOf({ drive_state: { timestamp, speed: 1 } })).toMatchObject([{ ts }]);
});

test('keeps what changed, and repeats only what the timeline needs', () => {
  const response = (locked: boolean) => ({
    drive_state: { power: 0, latitude: 1, longitude: 2 },
    vehicle_state: { odometer: 10, locked, sentry_mode: false },
  });
  const known = new Map(signalsOf(response(true)).map((signal) => [signal.field, signal]));
  const fields = (activity: 'idle' | 'driving') =>
    newsIn(signalsOf(response(false)), known, activity).map(({ field }) => field);
  expect(fields('idle')).toEqual(['Odometer', 'Locked']);
  expect(fields('driving')).toEqual(['Odometer', 'Power', 'Location', 'Locked']);
});

test.each([
  ['driving', { drive_state: { shift_state: null, speed: 3 } }],
  ['fast_charging', { charge_state: { charging_state: 'Charging', fast_charger_present: true } }],
  ['attended', { vehicle_state: { is_user_present: true } }],
  ['kept_awake', { vehicle_state: { sentry_mode: true } }],
  ['idle', null],
])('recognises %s', (activity, response) => expect(activityOf(response)).toBe(activity));
