import { Hook } from '../../module.js';

/** Undoes what is set up for a vehicle outside the database, while its rows still stand. */
export const beforeVehicleDeleted = new Hook<(vehicleId: number) => Promise<void>>();
