import { sum } from '../../../../../domain/battery/statistics.js';
import type { CarryOver, SourceAddress, SourceMark, SourceVehicle } from '../../source.js';
import { geofencesAt } from './places.js';

/** What one table holds beside its signals. */
export interface Found {
  /** How far the odometer rose. */
  odometerM?: number | null;
  /** A list's own totals, and the time that it spans. */
  totals?: Partial<SourceVehicle>;
  marks?: SourceMark[];
  addresses?: SourceAddress[];
  saved?: SourceAddress[];
  warnings: string[];
}

function vehicleOf(vin: string, found: Found[]): SourceVehicle {
  const total = (figure: (one: Found) => number | null | undefined): number | null => {
    const known = found.flatMap((one) => figure(one) ?? []);
    return known.length === 0 ? null : Math.round(sum(known, (value) => value));
  };
  const times = found.flatMap(({ totals }) => totals?.period ?? []);
  return {
    vin,
    name: null,
    drives: total(({ totals }) => totals?.drives),
    distance_m: total(({ odometerM }) => odometerM) ?? total(({ totals }) => totals?.distance_m),
    charges: total(({ totals }) => totals?.charges),
    energy_added_wh: total(({ totals }) => totals?.energy_added_wh),
    ...(times.length > 0 && { period: [Math.min(...times), Math.max(...times)] }),
  };
}

export function carriedOver(byVin: Map<string, Found[]>): CarryOver & { warnings: string[] } {
  const all = [...byVin.values()].flat();
  const addresses = all.flatMap((found) => found.addresses ?? []);
  // Stops within about ten metres are one address.
  const spot = ({ latitude, longitude }: SourceAddress): string =>
    `${latitude.toFixed(4)} ${longitude.toFixed(4)}`;
  return {
    vehicles: [...byVin].map(([vin, found]) => vehicleOf(vin, found)),
    geofences: geofencesAt(all.flatMap((found) => found.saved ?? [])),
    addresses: [...new Map(addresses.map((address) => [spot(address), address])).values()],
    marks: all.flatMap((found) => found.marks ?? []),
    warnings: all.flatMap((found) => found.warnings),
  };
}
