import { createHash } from 'node:crypto';
import { formatTimestamp, HOUR, MILLISECOND, MINUTE, type Micros, SECOND } from '../../src/domain/time.js';
import { SimulatedCar } from '../../src/simulator/index.js';

export interface Reading {
  vin: string;
  field: string;
  value: unknown;
  ts: string;
}

const NOW: Micros = Date.now() * MILLISECOND;
/** The first two are old enough to be packed, and the third stays in rows. */
const HOURS_AGO = [50, 26, 5];
export const CARS = HOURS_AGO.map((_, index) => `5YJ3E1EA7KF00000${index + 1}`);
/** Sends the readings that are no part of the cars' lives. */
export const PROBE_VIN = '5YJ3E1EA7KF000009';

function lifeOf(vin: string, index: number): Reading[] {
  const now = NOW - (HOURS_AGO[index] as number) * HOUR;
  const car = new SimulatedCar({ vin, name: vin, seed: index + 1, now, routine: 'idle', batteryPercent: 70 });
  const pass = (minutes: number) => car.advanceTo(car.now + minutes * MINUTE);
  const life: Reading[] = car.snapshot();
  car.startDrive({ distanceKm: 2 });
  life.push(...pass(20));
  car.plugIn('dc');
  life.push(...pass(4));
  car.unplug();
  life.push(...pass(20));
  // A drive that nobody hears of leaves a gap.
  car.startDrive({ distanceKm: 3 });
  pass(30);
  life.push(...car.snapshot(), ...pass(20));
  car.startDrive({ distanceKm: 1 });
  life.push(...pass(60));
  // Which of two values for one time is kept would depend on their order of arrival.
  return [...new Map(life.map((reading) => [`${reading.field} ${reading.ts}`, reading])).values()];
}

/** The cars' lives, interleaved. */
export const STREAM: Reading[] = CARS.map(lifeOf)
  .flatMap((life) => life.map((reading, index) => ({ reading, place: index / life.length })))
  .sort((a, b) => a.place - b.place)
  .map(({ reading }) => reading);

export function probe(field: string, serial: number, value: unknown = serial): Reading {
  return { vin: PROBE_VIN, field, value, ts: formatTimestamp(NOW - 2 * HOUR + serial * SECOND) };
}

/** More than fits in the free pages of a table, whatever the compression. */
export const BULK: Reading[] = Array.from({ length: 300 }, (_, serial) =>
  probe('Bulk', serial, createHash('shake256', { outputLength: 750 }).update(`${serial}`).digest('hex')),
);
