import { expect, test } from 'vitest';
import { learnModel } from '../../../src/domain/planning/model.js';
import { MINUTE } from '../../../src/domain/time.js';

/** On three phases, at a charger that offers 16 A. */
const stretch = (minutes, level, amps, more = {}) => ({
  length: minutes * MINUTE,
  values: {
    BatteryLevel: level,
    ACChargingPower: amps * 690,
    ChargeAmps: amps,
    ChargeCurrentRequest: 16,
    ChargeCurrentRequestMax: 16,
    ...more,
  },
});
const charge = (...stretches) => ({ addedWh: 18_000, drawnWh: 20_000, stretches });
const learn = (here, more = {}) =>
  learnModel({ here, anywhere: [], live: {}, pluggedInHere: false, ...more });
const usual = charge(stretch(1, 40, 5), stretch(120, 50, 16));

test('it learns the power, the losses, the pack and the taper', () => {
  const toFull = charge(
    stretch(60, 70, 16),
    stretch(20, 91, 16),
    stretch(20, 94, 10),
    stretch(20, 97, 10),
    stretch(20, 99, 4),
  );
  expect(learn([usual, toFull], { anywhere: [{ addedWh: 30_000, points: 40 }] })).toEqual({
    powerW: 11_040,
    maxAmps: 16,
    wattsPerAmp: 690,
    efficiency: 0.9,
    capacityWh: expect.closeTo(75_000),
    taper: [
      { level: 93, powerW: 6900 },
      { level: 98, powerW: 2760 },
    ],
    charges: 2,
  });
});

test('a current that was lowered for the sun teaches neither a weak charger nor a taper', () => {
  const lowered = { ChargeCurrentRequest: 6 };
  const sunny = charge(stretch(200, 60, 6, lowered), stretch(60, 87, 6, lowered));
  expect(learn([sunny, sunny, usual])).toMatchObject({ powerW: 11_040, taper: learn([usual]).taper });
  expect(learn([sunny])).toMatchObject({ powerW: 11_040, maxAmps: 16 });
});

test('a weaker charger counts at once, and one odd night is soon forgotten', () => {
  const weak = charge(stretch(120, 50, 10));
  expect(learn([weak, usual, usual]).powerW).toBe(6900);
  expect(learn([usual, weak, usual]).powerW).toBe(11_040);
  const live = { ChargeCurrentRequestMax: 8 };
  expect(learn([usual], { live, pluggedInHere: true })).toMatchObject({ powerW: 5520, maxAmps: 8 });
  expect(learn([usual], { live }).powerW).toBe(11_040);
});

test('without charges it goes by what the car says, and else expects a slow charge', () => {
  const live = { ...stretch(0, 50, 16).values, EnergyRemaining: 30_000 };
  expect(learn([], { live, pluggedInHere: true })).toMatchObject({
    powerW: 11_040,
    capacityWh: 60_000,
    charges: 0,
  });
  expect(learn([])).toMatchObject({ powerW: 2300, maxAmps: null, efficiency: 0.85, capacityWh: 100_000 });
});

test('the first amps of a charge are not taken for all that the charger has', () => {
  const { values } = stretch(0, 50, 2);
  expect(learn([charge(stretch(1, 50, 2))], { live: values, pluggedInHere: true }).powerW).toBe(11_040);
});
