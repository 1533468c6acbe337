import type { SignalDefinition } from '@voltrail/client';
import type { Format, Quantity } from '../../kit';

// The catalogue's SI units that users see in their own. Any other is shown as it is served.
const QUANTITIES: Record<string, Quantity> = {
  m: 'distance',
  'm/s': 'speed',
  degC: 'temperature',
  Pa: 'pressure',
  Wh: 'energy',
  W: 'power',
  '%': 'percent',
};

export function quantityOf({ name, unit }: SignalDefinition): Quantity | undefined {
  if (name === 'Elevation') return 'elevation';
  return unit === null ? undefined : QUANTITIES[unit];
}

const LABELS: Record<string, string> = { 'm/s2': 'm/s²', deg: '°' };

/** How a signal's numbers are shown. */
export function displayUnit(
  signal: SignalDefinition,
  format: Format,
): { label: string; digits: number; fromSi(value: number): number } {
  const quantity = signal.name === 'GpsAccuracyMeters' ? 'elevation' : quantityOf(signal);
  if (quantity) return format.unit(quantity);
  if (signal.unit === 's') return { label: 'min', digits: 1, fromSi: (seconds) => seconds / 60 };
  const unit = signal.unit ?? '';
  return { label: LABELS[unit] ?? unit, digits: 3, fromSi: (value) => value };
}
