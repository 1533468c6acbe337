import { expect, test } from 'vitest';
import { at, type Line, play } from './history.js';

const DAY_S = 86_400;
const PARKED: Line = [0, { Gear: 'P', Odometer: 100_000, Soc: 50 }];
const DRIVING: Line[] = [
  PARKED,
  [100, { Gear: 'D', VehicleSpeed: 20 }],
  [200, { VehicleSpeed: 21, Odometer: 102_000 }],
];
const CHARGING: Line[] = [
  PARKED,
  [100, { DetailedChargeState: 'Charging', ACChargingPower: 7000, DCChargingEnergyIn: 0 }],
  [700, { DCChargingEnergyIn: 1000 }],
];
const told = (second: number, Connectivity: string): Line => [second, { Connectivity }];

/** Each state after the first, with the second at which it began. */
const changes = (lines: Line[], second: number) =>
  play(lines, second)
    .states.slice(1)
    .map(({ state, started_at }) => `${state} ${(started_at - at(0)) / 1e6}`);

test('a parked car that disconnects sleeps until it connects', () => {
  expect(changes([PARKED, told(900, 'offline'), told(5000, 'online')], 10 * DAY_S)).toEqual([
    'asleep 900',
    'parked 5000',
  ]);
});

test('so does one that has just ended a drive or a charge, even in the same instant', () => {
  const parks: Line = [300, { Gear: 'P', Odometer: 103_000, Connectivity: 'offline' }];
  expect(changes([...DRIVING, parks], DAY_S)).toEqual(['driving 100', 'asleep 300']);
  expect(
    changes([...CHARGING, [800, { DetailedChargeState: 'Complete' }], told(810, 'offline')], DAY_S),
  ).toEqual(['charging 100', 'parked 800', 'asleep 810']);
});

test('a car lost while driving or charging is offline, however often that is repeated', () => {
  expect(changes([...DRIVING, told(210, 'offline'), told(9000, 'offline')], DAY_S).at(-1)).toBe(
    'offline 200',
  );
  expect(changes([...DRIVING, told(9000, 'offline')], DAY_S)).toEqual(['driving 100', 'offline 200']);
  expect(changes([...CHARGING, told(800, 'offline')], DAY_S)).toEqual(['charging 100', 'offline 700']);
});

test('a lost car sleeps again once it has been back', () => {
  const lines = [...DRIVING, told(210, 'offline'), told(9000, 'online'), told(9900, 'offline')];
  expect(changes(lines, DAY_S).slice(-2)).toEqual(['parked 9000', 'asleep 9900']);
});

test('a presumed sleep turns offline three days after the first word of it', () => {
  const lines = [PARKED, told(900, 'offline'), told(DAY_S, 'offline')];
  const end = 900 + 3 * DAY_S;
  expect(play(lines, end - 1)).toMatchObject({ vehicleState: 'asleep', wakeAt: at(end) });
  expect(play(lines, end)).toMatchObject({ vehicleState: 'offline', wakeAt: null });
  expect(changes([...lines, told(5 * DAY_S, 'offline'), [6 * DAY_S, { Soc: 49 }]], 7 * DAY_S)).toEqual([
    'asleep 900',
    `offline ${end}`,
    `parked ${6 * DAY_S}`,
  ]);
});

test('a sleep that Tesla confirms has no limit, until the car is listed offline', () => {
  const lines = [PARKED, told(900, 'offline'), told(960, 'asleep')];
  expect(changes(lines, 30 * DAY_S)).toEqual(['asleep 900']);
  expect(changes([...lines, told(10 * DAY_S, 'offline')], 30 * DAY_S)).toEqual([
    'asleep 900',
    `offline ${13 * DAY_S}`,
  ]);
});
