import { defineResource, type Resource } from '../../platform/procedure/index.js';

const ofVehicle = (name: string, param: string, table: string): Resource =>
  defineResource({ name, param, table, owner: 'vehicle' });

export const drive = ofVehicle('drive', 'drive_id', 'drives');
export const chargingSession = ofVehicle('charging_session', 'session_id', 'charges');
export const trip = ofVehicle('trip', 'trip_id', 'trips');
export const timelineEdit = ofVehicle('timeline_edit', 'edit_id', 'timeline_edits');

/** As repair's routes name them. */
export const RECORDS = {
  drive: { ...drive, param: 'id' },
  charge: { ...chargingSession, param: 'id' },
  gap: ofVehicle('gap', 'id', 'gaps'),
};

/** The places module owns geofences. They are named here because they also narrow the lists of records. */
export const geofence = defineResource({ name: 'geofence', owner: 'user' });
export const geofenceFilter: Resource = { ...geofence, filter: true };
