import type { Quantity } from '../../kit';

// The catalogue's SI units that users see in their own. Any other is shown as it is served.
const QUANTITIES: Record<string, Exclude<Quantity, 'elevation'>> = {
  m: 'distance',
  'm/s': 'speed',
  degC: 'temperature',
  Pa: 'pressure',
  Wh: 'energy',
  W: 'power',
  '%': 'percent',
};

export function quantityOf(unit: string | null): Exclude<Quantity, 'elevation'> | undefined {
  return unit === null ? undefined : QUANTITIES[unit];
}
