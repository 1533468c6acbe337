import { UNITS } from '../signals/units.js';
import type { UnitSystem } from './types.js';

const PASCALS_PER_PSI = 6894.757;

const round = (value: number, digits: number): number => Number(value.toFixed(digits));

/** An SI value as its reader would say it. */
export function quantity(value: number, unit: string | null, units: UnitSystem): string {
  const metric = units === 'metric';
  switch (unit) {
    case 'm/s':
      return metric ? `${round(value * 3.6, 0)} km/h` : `${round(value / UNITS.mph.factor, 0)} mph`;
    case 'm':
      if (Math.abs(value) < 1000) return metric ? `${round(value, 0)} m` : `${round(value / 0.3048, 0)} ft`;
      return metric ? `${round(value / 1000, 1)} km` : `${round(value / UNITS.mi.factor, 1)} mi`;
    case 'degC':
      return metric ? `${round(value, 1)} °C` : `${round(value * 1.8 + 32, 0)} °F`;
    case 'Pa':
      return metric
        ? `${round(value / UNITS.bar.factor, 2)} bar`
        : `${round(value / PASCALS_PER_PSI, 1)} psi`;
    case 'W':
    case 'Wh':
      return `${round(value / 1000, 1)} k${unit}`;
    case '%':
      return `${round(value, 1)}%`;
    case 's':
      return duration(value);
    default:
      return unit === null ? `${round(value, 3)}` : `${round(value, 3)} ${unit}`;
  }
}

function duration(seconds: number): string {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
