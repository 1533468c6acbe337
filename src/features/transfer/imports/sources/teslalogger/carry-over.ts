import { sum } from '../../../../../domain/battery/statistics.js';
import type { CarryOver, SourceVehicle } from '../../source.js';
import { type Car, thinned, unclosed } from '../tables/sessions.js';
import { addedWhOf, costsOf } from './charges.js';
import type { History } from './history.js';

/** TeslaLogger's list of trips hides a drive of this length or less. */
const HIDDEN_DRIVE_M = 100;

function totalsOf(car: Car, { drives, charges }: History): SourceVehicle {
  const distances = drives.all
    .filter((drive) => drive.car === car && drive.endedAt !== null)
    .map(({ startM, endM }) => (endM ?? 0) - (startM ?? 0))
    .filter((metres) => metres > HIDDEN_DRIVE_M);
  const energies = charges.all
    .filter((charge) => charge.car === car && charge.endedAt !== null)
    .map(addedWhOf)
    .filter((wh) => wh > 0);
  return {
    vin: car.vin,
    name: car.name,
    drives: distances.length,
    distance_m: Math.round(sum(distances, (metres) => metres)),
    charges: energies.length,
    energy_added_wh: Math.round(sum(energies, (wh) => wh)),
  };
}

function merged({ charges }: History): string[] {
  const { length } = charges.all.filter(
    ({ stretches }) => stretches.filter(({ addedWh }) => addedWh).length > 1,
  );
  if (length === 0) return [];
  return [
    `In ${length} of its charges TeslaLogger merged several. Voltrail counts them apart, and shares the cost by their energy.`,
  ];
}

export function carryOver(history: History): CarryOver {
  const { garage, drives, charges } = history;
  return {
    vehicles: garage.cars.map((car) => totalsOf(car, history)),
    costs: charges.all.flatMap(costsOf),
    addresses: thinned(history.addresses),
    warnings: [
      ...garage.warnings(),
      ...unclosed('TeslaLogger', 'drives', drives.all),
      ...unclosed('TeslaLogger', 'charges', charges.all),
      ...merged(history),
    ],
  };
}
