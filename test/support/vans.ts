import type { RawSignal } from './app.js';

export const vinOfVan = (n: number): string => `5YJ3E1EA7KF${String(n).padStart(6, '0')}`;

/** What "Van n" last said, parked somewhere in Germany with a level of 5 to 99%. */
export function van(n: number, ts: string, values: Record<string, unknown> = {}): RawSignal[] {
  const all = {
    VehicleName: `Van ${n}`,
    Gear: 'ShiftStateP',
    BatteryLevel: 5 + ((n * 37) % 95),
    Odometer: 1000 + n,
    Location: { latitude: 48 + ((n * 0.618034) % 1) * 5, longitude: 8 + ((n * 0.754878) % 1) * 5 },
    ...values,
  };
  return Object.entries(all).map(([field, value]) => ({ vin: vinOfVan(n), field, value, ts }));
}
