import { Hook } from '../../module.js';
import type { Needs } from '../needs.js';

/** Undoes what is set up for a vehicle outside the database, while its rows still stand. */
export const beforeVehicleDeleted = new Hook<(vehicleId: number) => Promise<void>>();

export async function deleteVehicle(
  { offers, registry }: Needs<'offers' | 'registry'>,
  id: number,
): Promise<void> {
  for (const undo of offers.of(beforeVehicleDeleted)) await undo(id);
  await registry.delete(id);
}
