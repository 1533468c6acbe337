import type { Services } from '../../platform/services.js';
import { recordEnrichers } from '../history/index.js';
import type { Module } from '../module.js';
import * as entities from './entities.js';
import { Geofences, geofenceBackfills } from './geofences/geofences.js';
import { geofencesRouter } from './geofences/router.js';
import { placeEnricher } from './names/naming.js';
import { renamePlaces } from './names/rename.js';
import { locationsRouter } from './names/router.js';
import { startPlaceUpkeep } from './names/upkeep.js';
import type { Needs } from './needs.js';

export * from './entities.js';
export { geofenceBackfills, geofenceChanged, type VehicleFences } from './geofences/geofences.js';
export { GeofenceInput, type GeofenceRow, geofence } from './geofences/schema.js';
export { cellOf } from './names/naming.js';
export { renamePlaces } from './names/rename.js';

export interface Places {
  geofences: Geofences;
}

export function places(needs: Needs): Module<Places> {
  const parts = { ...needs } as unknown as Services;
  const geofences = new Geofences(parts);
  Object.assign(parts, { geofences });
  return {
    services: { geofences },
    entities,
    routers: { geofences: geofencesRouter, locations: locationsRouter },
    hooks: [
      recordEnrichers.with(placeEnricher(parts)),
      geofenceBackfills.with((ids) => renamePlaces(parts, ids)),
    ],
    legacyStart: () => startPlaceUpkeep(parts),
  };
}
