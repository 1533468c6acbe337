import { expect, test } from 'vitest';
import { paramOf, paramsInWords, underMainNames } from '../../clients/web/src/pages/fleet/command-params.js';
import { commandTitle, failureInWords, mainName } from '../../clients/web/src/pages/fleet/command-words.js';
import { carAlerts } from '../../clients/web/src/pages/fleet/readings.js';
import { statusOf, updateOf } from '../../clients/web/src/pages/fleet/status.js';
import { describeCommands } from '../../src/features/connection/commands/router.js';
import { COMMANDS } from '../../src/tesla/commands/index.js';

const NOW = '2026-03-02T18:00:00Z';
const words = {
  ago: () => '2 hours ago',
  distance: (m) => `${m / 1000} km`,
  duration: (s) => `${s / 60} min`,
  percent: (n) => `${n}%`,
  power: (w) => `${w / 1000} kW`,
  speed: (mps) => `${Math.round(mps * 3.6)} km/h`,
  temperature: (c) => `${c * 1.8 + 32} °F`,
  time: (iso) => iso.slice(11, 16),
  timezone: 'UTC',
};
const readings = (values: object, ts = NOW) =>
  Object.fromEntries(Object.entries(values).map(([field, value]) => [field, { value, ts }]));
function said(state, values: object, ts = NOW) {
  const car = { state, last_seen_at: state && NOW, software_version: '2026.2.3 abc' };
  const { doing, next } = statusOf(car, readings(values, ts), words, Date.parse(NOW));
  return next === null ? doing : `${doing} / ${next}`;
}

const ROUTE = { DestinationName: 'Work', MilesToArrival: 12_000, MinutesToArrival: 900 };
const CHARGE = { ACChargingPower: 0, DCChargingPower: 50_000, ChargeLimitSoc: 80, TimeToFullCharge: 1800 };
const WAITING = { DetailedChargeState: 'Stopped', ScheduledChargingPending: true };
const POLLED_START = Date.parse('2026-03-02T23:00Z') / 1000;
const INSTALL = { SoftwareUpdateVersion: '2026.8.1', SoftwareUpdateInstallationPercentComplete: 40 };

test.each([
  [
    'driving',
    { ...ROUTE, VehicleSpeed: 25, ExpectedEnergyPercentAtTripArrival: 54 },
    'Driving to Work / 90 km/h, 12 km to go, arrives at 18:15 with 54%',
  ],
  ['driving', { DestinationName: null, MilesToArrival: null, VehicleSpeed: 0 }, 'Driving / 0 km/h'],
  ['driving', {}, 'Driving'],
  ['charging', CHARGE, 'Charging at 50 kW / Reaches 80% in 30 min, at 18:30'],
  ['charging', { ChargeLimitSoc: 80, TimeToFullCharge: 0 }, 'Charging / Stops at 80%'],
  ['charging', { ChargeLimitSoc: null }, 'Charging'],
  [
    'asleep',
    { ...WAITING, ScheduledChargingStartTime: POLLED_START, PolledChargingStartTime: POLLED_START },
    'Asleep / Charging starts at 23:00',
  ],
  // The stream counts as if the car stood in California.
  [
    'asleep',
    { ...WAITING, ScheduledChargingStartTime: Date.parse('2026-03-02T23:00-08:00') / 1000 },
    'Asleep / Charging starts at 23:00',
  ],
  ['parked', { ...WAITING, ScheduledChargingStartTime: '01:30:00' }, 'Parked / Charging starts at 01:30'],
  ['parked', { ...WAITING, ScheduledChargingStartTime: 0 }, 'Parked / Waiting for its charging schedule'],
  ['parked', { ...WAITING, DetailedChargeState: 'Disconnected' }, 'Parked'],
  ['offline', INSTALL, 'Updating its software / It cannot be driven until that is done'],
  ['parked', { ...ROUTE, ...CHARGE, VehicleSpeed: 25 }, 'Parked'],
  ['parked', { ClimateKeeperMode: 'Dog', HvacPower: 'On' }, 'Parked / Dog mode is on'],
  ['parked', { DetailedChargeState: 'NoPower' }, 'Parked / Plugged in, but the charger gives no power'],
  ['asleep', { HvacPower: 'On' }, 'Asleep / It wakes when it is needed'],
  ['offline', {}, 'Out of reach / Last heard from 2 hours ago'],
  [null, {}, 'No word from the car yet'],
])('a car that is %s with %o', (state, values, expected) => {
  expect(said(state, values)).toBe(expected);
});

test('a countdown runs from when it was reported, and is dropped once it is over', () => {
  expect(said('charging', CHARGE, '2026-03-02T17:50:00Z')).toContain('in 20 min, at 18:20');
  expect(said('charging', CHARGE, '2026-03-02T17:00:00Z')).toBe('Charging at 50 kW / Stops at 80%');
});

test("an update has stages, and its percentages don't outlive it", () => {
  const stage = (SoftwareUpdateVersion: string, downloaded: number, installed: number) =>
    updateOf(
      readings({
        SoftwareUpdateVersion,
        SoftwareUpdateDownloadPercentComplete: downloaded,
        SoftwareUpdateInstallationPercentComplete: installed,
      }),
      '2026.2.3 abc',
    );
  expect(stage('2026.8.1', 30, 1)).toEqual({ stage: 'downloading', version: '2026.8.1', percent: 30 });
  expect(stage('2026.8.1', 100, 1)).toMatchObject({ stage: 'ready' });
  expect(stage('2026.8.1', 100, 60)).toMatchObject({ stage: 'installing', percent: 60 });
  expect([stage(' ', 0, 1), stage(' ', 100, 60), stage('2026.2.3', 100, 60)]).toEqual([null, null, null]);
});

test("of the car's alerts, only those that its driver sees now are shown", () => {
  const live = readings({
    'Alert:VCFRONT_a361_washerFluidLow': { active: true, audiences: ['Customer', 'Service'] },
    'Alert:BMS_a066_imbalance': { active: true, audiences: ['Service'] },
    'Alert:UI_a020_doorOpen': { active: false, audiences: ['Customer'] },
  });
  expect(carAlerts(live)).toEqual([{ code: 'VCFRONT_a361', text: 'Washer fluid low', since: NOW }]);
});

test('every command has a title of its own, and every parameter that an owner chooses a label', () => {
  const commands = describeCommands();
  for (const { name } of commands) expect(COMMANDS[mainName(name)]).toBe(COMMANDS[name]);
  const titles = commands.filter(({ name }) => mainName(name) === name).map(({ name }) => commandTitle(name));
  expect(titles.filter((title) => !/^[A-Z]/.test(title))).toEqual([]);
  expect(new Set(titles).size).toBe(titles.length);
  const unlabelled = commands.flatMap(({ name, params_schema }) =>
    Object.entries(params_schema.properties ?? {}).flatMap(([param, schema]) =>
      'const' in schema || paramOf(name, param) ? [] : param,
    ),
  );
  expect(unlabelled).toEqual(['heater', 'cop_activation_temp', 'timestamp_ms']);
  expect(underMainNames({ heater: 4, cop_activation_temp: 0 })).toMatchObject({
    seat_position: 4,
    cop_temp: 0,
  });
});

test.each([
  ['set_temps', { driver_temp: 20, passenger_temp: 20 }, '68 °F'],
  ['seat_heater', { heater: 1, seat_position: 1, level: 3 }, 'Front right, High'],
  ['speed_limit_set_limit', { limit_mph: 62.1 }, '100 km/h'],
  ['set_scheduled_charging', { enable: true, time: 90 }, 'On, Start at 01:30'],
  ['schedule_software_update', { offset_sec: 600 }, '10 min'],
  ['valet_on', { on: true, password: '1234' }, ''],
])('the parameters of %s are read in words', (command, params, expected) => {
  expect(paramsInWords(command, params, words)).toBe(expected);
});

test('a refusal never names the command as the API does', () => {
  expect(failureInWords('COMMAND_REFUSED', 'The car refused set_temps: cabin_too_hot.')).toBe(
    'The car refused: cabin too hot.',
  );
});
