import type { SignalDefinition } from '@voltrail/client';
import type { Quantity } from '../../kit';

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
