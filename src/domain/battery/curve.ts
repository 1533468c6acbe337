import { groupBy } from '../group-by.js';
import { median } from './statistics.js';

export interface PowerAtLevel {
  level: number;
  watts: number;
}

export interface CurvePoint {
  battery_level: number;
  power_w: number;
  max_power_w: number;
  charge_count: number;
}

function byLevel(readings: readonly PowerAtLevel[]): [number, number[]][] {
  return [...groupBy(readings, ({ level }) => Math.round(level))]
    .map(([level, group]): [number, number[]] => [level, group.map(({ watts }) => watts)])
    .sort(([a], [b]) => a - b);
}

/** Power by whole percent. Each charge counts once at a level, however often it reported. */
export function chargingCurve(charges: readonly (readonly PowerAtLevel[])[]): CurvePoint[] {
  const typical = charges.flatMap((readings) =>
    byLevel(readings.filter(({ watts }) => watts > 0)).map(([level, powers]) => ({
      level,
      watts: median(powers) ?? 0,
    })),
  );
  return byLevel(typical).map(([battery_level, powers]) => ({
    battery_level,
    power_w: median(powers) ?? 0,
    max_power_w: Math.max(...powers),
    charge_count: powers.length,
  }));
}
