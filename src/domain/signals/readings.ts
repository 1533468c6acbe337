import type { Coordinates, SignalValue } from './types.js';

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
  return typeof value === 'object' && value !== null && 'latitude' in value ? (value as Coordinates) : null;
}

export const POWER_FIELDS = ['Power', 'PackVoltage', 'PackCurrent'] as const;

/** Watts leaving the battery. The stream has no power field, so there it is the pack's volts times amps. */
export function powerDrawn(values: Partial<Record<string, SignalValue>>): number | null {
  const volts = asNumber(values.PackVoltage);
  const amps = asNumber(values.PackCurrent);
  return volts !== null && amps !== null ? 0 - volts * amps : asNumber(values.Power);
}
