import { sum } from '../../../../../domain/battery/statistics.js';
import type { CarryOver, SourceAddress, SourceCost, SourceVehicle } from '../../source.js';
import type { Car, ChargingProcess, Drive, History } from './history.js';

function totalsOf(car: Car, drives: Drive[], processes: ChargingProcess[]): SourceVehicle {
  const driven = drives.filter((drive) => drive.car === car && drive.endedAt !== null);
  const charged = processes.filter((process) => process.car === car && (process.addedWh ?? 0) > 0);
  return {
    vin: car.vin,
    name: car.name,
    drives: driven.length,
    distance_m: Math.round(sum(driven, ({ distanceM }) => distanceM ?? 0)),
    charges: charged.length,
    energy_added_wh: Math.round(sum(charged, ({ addedWh }) => addedWh ?? 0)),
  };
}

function costOf({ car, startedAt, endedAt, seen, cost }: ChargingProcess): SourceCost[] {
  if (cost === null) return [];
  return [
    { vin: car.vin, startedAt, endedAt: endedAt ?? seen?.last ?? startedAt, amount: cost, currency: null },
  ];
}

/** One for every ten metres or so, and the same one whatever the order of the rows. */
function thinned(addresses: SourceAddress[]): SourceAddress[] {
  const sorted = addresses.toSorted(
    (a, b) => a.latitude - b.latitude || a.longitude - b.longitude || a.label.localeCompare(b.label),
  );
  const spot = ({ latitude, longitude }: SourceAddress): string =>
    `${latitude.toFixed(4)},${longitude.toFixed(4)}`;
  return [...new Map(sorted.map((address) => [spot(address), address])).values()];
}

function unclosed(noun: string, sessions: (Drive | ChargingProcess)[]): string[] {
  const { length } = sessions.filter(({ endedAt, seen }) => endedAt === null && seen);
  if (length === 0) return [];
  return [
    `TeslaMate never closed ${length} of its ${noun}. Voltrail's totals include what it left open, and TeslaMate's do not.`,
  ];
}

export function carryOver(history: History): CarryOver {
  const [drives, processes] = [[...history.drives.values()], [...history.processes.values()]];
  return {
    vehicles: [...history.cars.values()].map((car) => totalsOf(car, drives, processes)),
    geofences: history.geofences,
    costs: processes.flatMap(costOf),
    addresses: thinned(history.addresses),
    warnings: [...unclosed('drives', drives), ...unclosed('charges', processes)],
  };
}
