import type { Unit, Units } from '../units.js';

const round = (value: number, digits: number): number => Number(value.toFixed(digits));

const inUnit = (value: number, { fromSi, digits, label }: Unit): string =>
  `${round(fromSi(value), digits)} ${label}`;

/** An SI value as its reader would say it. */
export function quantity(value: number, unit: string | null, units: Units): string {
  switch (unit) {
    case 'm/s':
      return inUnit(value, units.speed);
    case 'm':
      return inUnit(value, Math.abs(value) < 1000 ? units.elevation : units.distance);
    case 'degC':
      return inUnit(value, units.temperature);
    case 'Pa':
      return inUnit(value, units.pressure);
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
