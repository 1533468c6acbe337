import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, toMicros } from '../../src/domain/time.js';
import { TIMELINE_FIELDS } from '../../src/domain/timeline/frame.js';
import { type CarOptions, SimulatedCar } from '../../src/simulator/car/index.js';
import { startApp } from '../support/app.js';

const vin = '5YJ3E1EA7KF000001';
const now = toMicros('2026-01-05T08:00:00Z');
const newCar = (options: Partial<CarOptions> = {}) =>
  new SimulatedCar({ vin, name: 'Car', seed: 1, now, ...options });

describe('a simulated car', () => {
  it('lives the same life however it is stepped, also across a save', () => {
    let car = newCar();
    const signals = [];
    for (let at = now; at <= now + DAY; at += 32 * MINUTE) {
      signals.push(...car.advanceTo(at));
      car = new SimulatedCar({ saved: JSON.parse(JSON.stringify(car.save())) });
    }
    expect(JSON.stringify(signals)).toBe(JSON.stringify(newCar().advanceTo(now + DAY)));
  });

  it('sleeps 15 minutes after the last poll, and wakes within a minute', () => {
    const car = newCar({ routine: 'idle' });
    const stateAt = (minutes: number) => car.advanceTo(now + minutes * MINUTE) && car.state;
    stateAt(10);
    car.vehicleData([]);
    expect([stateAt(24), stateAt(25)]).toEqual(['online', 'asleep']);
    car.wake();
    expect([stateAt(25.1), stateAt(26)]).toEqual(['asleep', 'online']);
  });

  it("obeys commands, and refuses with Tesla's reasons", () => {
    const car = newCar({ routine: 'idle' });
    const reason = (name: string, params = {}) => car.command(name, params).reason;
    expect([reason('charge_start'), reason('charge_stop')]).toEqual(['disconnected', 'not_charging']);
    car.plugIn();
    expect([reason('charge_start'), reason('charge_port_door_close')]).toEqual([
      'is_charging',
      'cable connected',
    ]);
    expect([75, 75].map((percent) => reason('set_charge_limit', { percent }))).toEqual(['', 'already_set']);
    car.advanceTo(now + 2 * HOUR);
    expect(car.vehicleData(['charge_state']).charge_state).toMatchObject({
      battery_level: 75,
      charging_state: 'Complete',
    });
  });

  it('uses more energy in winter', () => {
    const levelAfterDrive = (start: number) => {
      const car = newCar({ routine: 'idle', now: start });
      car.startDrive({ distanceKm: 100 });
      car.advanceTo(start + 2 * HOUR);
      expect(car.truth.drives[0]?.distanceM).toBeCloseTo(100_000, -1);
      return car.save().level;
    };
    expect(levelAfterDrive(now)).toBeLessThan(levelAfterDrive(now + 190 * DAY) - 0.01);
  });

  it('gives a week whose timeline equals what it really did', async () => {
    const car = newCar();
    const signals = car.advanceTo(now + 7 * DAY).filter(({ field }) => TIMELINE_FIELDS.includes(field));
    const app = await startApp();
    try {
      for (let from = 0; from < signals.length; from += 2000)
        await app.ingest(signals.slice(from, from + 2000));
      const { drives, charges } = car.truth;
      const list = async (path: string) => (await app.get(`${path}?limit=100`)).body.reverse();
      const span = (row: { started_at: string; ended_at: string }) => ({
        from: toMicros(row.started_at),
        to: toMicros(row.ended_at),
      });
      expect(drives.length).toBeGreaterThan(10);
      expect(charges.length).toBeGreaterThan(2);
      const foundDrives = await list('/drives');
      const foundCharges = await list('/charging');
      expect(foundDrives.map(span)).toEqual(drives.map(({ from, to }) => ({ from, to })));
      expect(foundCharges.map(span)).toEqual(charges.map(({ from, to }) => ({ from, to })));
      expect(foundDrives).toMatchObject(
        drives.map((drive) => ({ distance_m: expect.closeTo(drive.distanceM, -0.5) })),
      );
      expect(foundCharges).toMatchObject(
        charges.map((charge) => ({ energy_added_wh: expect.closeTo(charge.addedWh, -1.5) })),
      );
    } finally {
      await app.stop();
    }
  });
});
