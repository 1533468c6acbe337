export { geofenceAt } from '../../domain/geofence.js';
export { type Backfill, Geofences } from './geofences.js';
export { geofencesRouter } from './router.js';
export { Geofence, GeofenceInput, type GeofenceRow, geofence, type OwnedGeofence } from './schema.js';
