import type { Vehicle } from '@voltrail/client';

export { carName } from '../../kit';

export const LOW_BATTERY_PERCENT = 20;

export function isLow({ battery_level }: Vehicle): boolean {
  return battery_level !== null && battery_level < LOW_BATTERY_PERCENT;
}

export function matches(vehicle: Vehicle, search: string): boolean {
  const text = [vehicle.display_name, vehicle.vin, vehicle.model].join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
