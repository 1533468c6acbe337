import type { UnitSystem } from '@voltrail/client';

export type Quantity =
  | 'distance'
  | 'speed'
  | 'temperature'
  | 'pressure'
  | 'energy'
  | 'power'
  | 'efficiency'
  | 'percent'
  | 'elevation';
export type Unit = { label: string; digits: number; fromSi(n: number): number; toSi(n: number): number };

const MILE_M = 1609.344;

function unit(label: string, siPerUnit: number, digits: number, offset = 0): Unit {
  return { label, digits, fromSi: (n) => n / siPerUnit + offset, toSi: (n) => (n - offset) * siPerUnit };
}

const metric: Record<Quantity, Unit> = {
  distance: unit('km', 1000, 1),
  speed: unit('km/h', 1 / 3.6, 0),
  temperature: unit('°C', 1, 1),
  pressure: unit('bar', 100_000, 2),
  energy: unit('kWh', 1000, 1),
  power: unit('kW', 1000, 1),
  efficiency: unit('Wh/km', 1 / 1000, 0),
  percent: unit('%', 1, 0),
  elevation: unit('m', 1, 0),
};

export const UNITS: Record<UnitSystem, Record<Quantity, Unit>> = {
  metric,
  imperial: {
    ...metric,
    distance: unit('mi', MILE_M, 1),
    speed: unit('mph', MILE_M / 3600, 0),
    temperature: unit('°F', 5 / 9, 0, 32),
    pressure: unit('psi', 6894.757, 1),
    efficiency: unit('Wh/mi', 1 / MILE_M, 0),
    elevation: unit('ft', 0.3048, 0),
  },
};
