import { MINUTE, SECOND } from '../../domain/time.js';
import { accessChanged } from '../accounts/index.js';
import { recordEnrichers } from '../history/index.js';
import type { Module } from '../module.js';
import * as entities from './entities.js';
import { Geofences, geofenceBackfills } from './geofences/geofences.js';
import { geofencesRouter } from './geofences/router.js';
import { placeColumns, renamePlaces } from './names/naming.js';
import { lookUpNextAddress } from './names/nominatim.js';
import { locationsRouter } from './names/router.js';
import type { Needs } from './needs.js';

export * from './entities.js';
export {
  addGeofence,
  deleteGeofences,
  geofenceBackfills,
  geofenceChanged,
  type VehicleFences,
} from './geofences/geofences.js';
export { Geofence, GeofenceInput, geofence, toGeofence } from './geofences/schema.js';
export { cellOf } from './names/naming.js';

export interface Places {
  geofences: Geofences;
  /** Names the vehicles' stored records again. */
  renamePlaces(vehicleIds: number[]): Promise<void>;
}

export function places(needs: Needs): Module<Places> {
  const { config } = needs;
  const geofences = new Geofences(needs);
  const naming = { ...needs, geofences };
  const rename = (vehicleIds: number[]): Promise<void> => renamePlaces(naming, vehicleIds);
  return {
    services: { geofences, renamePlaces: rename },
    entities,
    routers: { geofences: geofencesRouter(geofences), locations: locationsRouter(naming) },
    hooks: [recordEnrichers.with((records) => placeColumns(naming, records)), geofenceBackfills.with(rename)],
    recurring: [
      {
        name: 'geofence-backfill',
        every: MINUTE,
        exclusive: true,
        wakeOn: [accessChanged],
        run: (stopping) => geofences.reconcile(stopping),
      },
      Boolean(config.NOMINATIM_URL) && {
        name: 'addresses',
        every: config.NOMINATIM_INTERVAL_S * SECOND,
        exclusive: true,
        run: (stopping) => lookUpNextAddress(naming, stopping),
      },
    ],
  };
}
