import { sum } from '../../../../../domain/battery/statistics.js';
import { MAX_TESLAMATE_ID } from '../../../../../domain/teslamate/index.js';
import type { CarryOver, SourceCost, SourceVehicle } from '../../source.js';
import { type Car, type ChargingProcess, type Drive, thinned, unclosed } from '../tables/sessions.js';
import type { History } from './history.js';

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

function idsOf({ cars }: History): Map<string, number> {
  const ids = [...cars].map(([id, { vin }]) => [vin, Number(id)] as const);
  return new Map(ids.filter(([, id]) => Number.isInteger(id) && id >= 1 && id <= MAX_TESLAMATE_ID));
}

export function carryOver(history: History): CarryOver {
  const [drives, processes] = [[...history.drives.values()], [...history.processes.values()]];
  return {
    vehicles: [...history.cars.values()].map((car) => totalsOf(car, drives, processes)),
    geofences: history.geofences,
    costs: processes.flatMap(costOf),
    addresses: thinned(history.addresses),
    teslaMateIds: idsOf(history),
    warnings: [...unclosed('TeslaMate', 'drives', drives), ...unclosed('TeslaMate', 'charges', processes)],
  };
}
