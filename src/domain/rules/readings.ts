import { type Coordinates, isObject } from '../signals/index.js';
import type { Values } from './types.js';

export const LEVEL_FIELDS = ['BatteryLevel', 'Soc'] as const;

export function numberOf(values: Values, field: string): number | null {
  const value = values[field];
  return typeof value === 'number' ? value : null;
}

export function textOf(values: Values, field: string): string | null {
  const value = values[field];
  return typeof value === 'string' ? value : null;
}

export function levelOf(values: Values): number | null {
  return numberOf(values, 'BatteryLevel') ?? numberOf(values, 'Soc');
}

export function positionOf({ Location: position }: Values): Coordinates | null {
  if (!isObject(position)) return null;
  const { latitude, longitude } = position;
  return typeof latitude === 'number' && typeof longitude === 'number' ? { latitude, longitude } : null;
}

export function isInGear({ Gear: gear }: Values): boolean {
  return gear === 'D' || gear === 'R' || gear === 'N';
}

/** Nothing says that the car is in use. Not every car reports its seat. */
export function isUnattended(values: Values): boolean {
  return !isInGear(values) && values.DriverSeatOccupied !== true;
}
