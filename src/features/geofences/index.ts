export { geofenceAt } from '../../domain/geofence.js';
export { Geofences } from './geofences.js';
export { geofencesRouter } from './router.js';
export { GeofenceInput, type GeofenceRow, geofence } from './schema.js';
