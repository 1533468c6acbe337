import { createHash } from 'node:crypto';
import { formatTimestamp } from '../../../src/domain/time.js';

export const CARS = 1_000;

/** What a driving car reports each second, in the vendor's units. `noise` is from -1 to 1. */
const FIELDS: Record<string, (car: number, second: number, noise: number) => unknown> = {
  VehicleSpeed: (car, second, noise) => 45 + 20 * Math.sin(car + second / 9) + noise,
  Location: (car, second, noise) => ({
    latitude: Number((48 + car / 1000 + second / 5500 + noise / 1e5).toFixed(6)),
    longitude: Number((11 + car / 700 - noise / 1e5).toFixed(6)),
  }),
  Odometer: (car, second, noise) => 10_000 + car * 13 + second / 80 + noise / 1000,
  Soc: (car, second, noise) => 90 - (car % 40) - second / 250 + noise / 100,
  EnergyRemaining: (car, second, noise) => 68 - (car % 40) * 0.75 - second / 330 + noise / 100,
  PackVoltage: (car, second, noise) => 380 + 4 * Math.cos(car + second / 5) + noise / 2,
  PackCurrent: (car, second, noise) => -30 - 45 * Math.sin(car + second / 5) + noise * 5,
  GpsHeading: (car, second, noise) => (car * 7 + second + 2 + noise * 2) % 360,
  RatedRange: (car, second, noise) => 290 - (car % 40) * 3 - second / 80 + noise / 20,
  Gear: () => 'ShiftStateD',
};

const JITTER_MICROS = 40_000;

export const MESSAGES_PER_SECOND = CARS * Object.keys(FIELDS).length;

/** A stretch of the fleet's time, in seconds since `epochMs`. */
export interface Stretch {
  base: string;
  epochMs: number;
  from: number;
  seconds: number;
}

export const vinOf = (car: number): string => `5YJ3E1EA7KF${String(car).padStart(6, '0')}`;

/** What one car reports in one second. */
export function report(car: number, second: number, epochMs: number) {
  // Seeded by car and second, so that every contender and every run gets the same stream.
  const dice = createHash('sha256').update(`${car}/${second}`).digest();
  return {
    at: (epochMs + second * 1000 + car) * 1000 + (dice.readUInt32BE(28) % JITTER_MICROS),
    signals: Object.entries(FIELDS).map(([field, valueAt], index) => ({
      field,
      value: valueAt(car, second, dice.readInt16BE(index * 2) / 0x8000),
    })),
  };
}

export function* messages({ base, epochMs, from, seconds }: Stretch): Generator<[string, string]> {
  for (let second = from; second < from + seconds; second++) {
    for (let car = 0; car < CARS; car++) {
      const { at, signals } = report(car, second, epochMs);
      const [vin, ts] = [vinOf(car), formatTimestamp(at)];
      for (const { field, value } of signals)
        yield [`${base}/${vin}/v/${field}`, JSON.stringify({ value, ts })];
    }
  }
}
