import { isObject } from './json.js';
import type { Coordinates, FieldName, SignalValue, Values } from './types.js';

// Typed views of stored values. A value of another type, or none, reads as null.

type Held = SignalValue | undefined;

export function asNumber(value: Held): number | null {
  return typeof value === 'number' ? value : null;
}

export function asInteger(value: Held): number | null {
  return typeof value === 'number' ? Math.round(value) : null;
}

export function asText(value: Held): string | null {
  return typeof value === 'string' ? value : null;
}

export function asBoolean(value: Held): boolean | null {
  return typeof value === 'boolean' ? value : null;
}

export function asCoordinates(value: Held): Coordinates | null {
  const isPoint =
    isObject(value) && typeof value.latitude === 'number' && typeof value.longitude === 'number';
  return isPoint ? (value as Coordinates) : null;
}

/** Reads a known field from values that may have any name. */
export function heldIn(values: ReadonlyMap<string, { value: SignalValue }>, field: FieldName): Held {
  return values.get(field)?.value;
}

/** The first of the fields that has a number. */
export function firstNumber(fields: readonly FieldName[], read: (field: FieldName) => Held): number | null {
  for (const field of fields) {
    const value = read(field);
    if (typeof value === 'number') return value;
  }
  return null;
}

// A car may send only one of each pair, so the second stands in for the first.
export const LEVEL_FIELDS: readonly FieldName[] = ['BatteryLevel', 'Soc'];
export const RANGE_FIELDS: readonly FieldName[] = ['RatedRange', 'IdealBatteryRange'];

export function levelOf(values: Values): number | null {
  return firstNumber(LEVEL_FIELDS, (field) => values[field]);
}

export const POWER_FIELDS: readonly FieldName[] = ['Power', 'PackVoltage', 'PackCurrent'];

/** Watts leaving the battery. The stream has no power field, so there it is the pack's volts times amps. */
export function powerDrawn(values: Values): number | null {
  const volts = asNumber(values.PackVoltage);
  const amps = asNumber(values.PackCurrent);
  return volts !== null && amps !== null ? 0 - volts * amps : asNumber(values.Power);
}

export const isInGear = (gear: unknown): boolean => gear === 'D' || gear === 'R' || gear === 'N';
