import { DAY, MILLISECOND } from '../../../src/domain/time.js';
import { SimulatedCar } from '../../../src/simulator/car/index.js';
import type { VoltrailProcess } from '../../support/process.js';
import { call } from './client.js';

const BATCH = 20_000;

/** Stores the last days of simulated cars that drive each day. Gives their ids. */
export async function storeCars(server: VoltrailProcess, count: number, days: number): Promise<number[]> {
  const now = Date.now() * MILLISECOND;
  for (let seed = 1; seed <= count; seed++) {
    const vin = `5YJ3E1EA7KF${String(seed).padStart(6, '0')}`;
    const car = new SimulatedCar({
      vin,
      name: `Car ${seed}`,
      seed,
      now: now - days * DAY,
      routine: 'hour-a-day',
    });
    const signals = [...car.snapshot(), ...car.advanceTo(now)];
    for (let from = 0; from < signals.length; from += BATCH)
      await call(server, '/telemetry/ingest', { signals: signals.slice(from, from + BATCH) });
  }
  return (await call<{ id: number }[]>(server, '/vehicles')).map(({ id }) => id);
}
