export const CARS = 1_000;

/** What a driving car reports each second, in the vendor's units. */
const FIELDS: Record<string, (car: number, second: number) => unknown> = {
  VehicleSpeed: (car, second) => 45 + 20 * Math.sin(car + second / 9),
  Location: (car, second) => ({ latitude: 48 + car / 1000 + second / 5500, longitude: 11 + car / 700 }),
  Odometer: (car, second) => 10_000 + car * 13 + second / 80,
  Soc: (car, second) => 90 - (car % 40) - second / 250,
  EnergyRemaining: (car, second) => 68 - (car % 40) * 0.75 - second / 330,
  PackVoltage: (car, second) => 380 + 4 * Math.cos(car + second / 5),
  PackCurrent: (car, second) => -30 - 45 * Math.sin(car + second / 5),
  GpsHeading: (car, second) => (car * 7 + second) % 360,
  RatedRange: (car, second) => 290 - (car % 40) * 3 - second / 80,
  Gear: () => 'ShiftStateD',
};

export const MESSAGES_PER_SECOND = CARS * Object.keys(FIELDS).length;

/** A stretch of the fleet's time, in seconds since `epochMs`. */
export interface Stretch {
  base: string;
  epochMs: number;
  from: number;
  seconds: number;
}

export function* messages({ base, epochMs, from, seconds }: Stretch): Generator<[string, string]> {
  for (let second = from; second < from + seconds; second++) {
    for (let car = 0; car < CARS; car++) {
      const vin = `5YJ3E1EA7KF${String(car).padStart(6, '0')}`;
      const ts = new Date(epochMs + second * 1000 + car).toISOString().replace('Z', '000000Z');
      for (const [field, valueAt] of Object.entries(FIELDS)) {
        yield [`${base}/${vin}/v/${field}`, JSON.stringify({ value: valueAt(car, second), ts })];
      }
    }
  }
}
