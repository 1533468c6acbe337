import { expect, test } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { LIES, SimulatedCar, tellLies } from '../../src/simulator/index.js';
import { liveBusily } from '../support/busy-car.js';

const { car, signals } = liveBusily({ seed: 1, days: 3 });

test('the energy by cause adds up to what the gauge shows', () => {
  const gauge = signals
    .filter(({ field }) => field === 'EnergyRemaining')
    .map(({ value }) => Number(value) * 1000);
  const { added, chargingLoss, ...causes } = car.truth.energyWh;
  const used = Object.values(causes).reduce((sum, wh) => sum + wh);
  expect(Math.min(...Object.values(causes))).toBeGreaterThan(100);
  expect(causes.exported).toBeCloseTo(3900);
  expect(added / (added + chargingLoss)).toBeCloseTo(0.91);
  // The pack fades a little meanwhile.
  expect(Math.abs(added - used - ((gauge.at(-1) ?? 0) - (gauge[0] ?? 0)))).toBeLessThan(50);
});

test('a car tells only the lies that are asked for, and the same ones for a seed', () => {
  expect(tellLies(car, signals, { seed: 1, lies: [] })).toEqual({ signals, told: [] });
  const tell = (seed: number) => tellLies(car, signals, { seed, lies: LIES });
  expect(tell(1)).toEqual(tell(1));
  expect(tell(1).told).not.toEqual(tell(2).told);
});

test.for(LIES)('the lie "%s" changes what is sent', (lie) => {
  const lying = tellLies(car, signals, { seed: 1, lies: [lie] });
  expect(lying.told).toMatchObject([{ lie }]);
  expect(JSON.stringify(lying.signals) === JSON.stringify(signals)).toBe(false);
});

test('a car that was saved without an account of its energy starts one', () => {
  const saved = car.save();
  Reflect.deleteProperty(saved.truth, 'energyWh');
  const resumed = new SimulatedCar({ saved });
  resumed.advanceTo(car.now + DAY);
  expect(resumed.truth.energyWh.standby).toBeGreaterThan(0);
});
