import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';

export const DriveEntity = entity('drives', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  settled_at: column.bigint().nullable(),
  digest: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp().nullable(),
  duration_s: column.double(),
  distance_m: column.double().nullable(),
  energy_used_wh: column.double().nullable(),
  energy_regen_wh: column.double().nullable(),
  energy_source: column.text().nullable(),
  max_speed_mps: column.double().nullable(),
  avg_speed_mps: column.double().nullable(),
  start_odometer_m: column.double().nullable(),
  end_odometer_m: column.double().nullable(),
  start_latitude: column.double().nullable(),
  start_longitude: column.double().nullable(),
  end_latitude: column.double().nullable(),
  end_longitude: column.double().nullable(),
  start_battery_level: column.double().nullable(),
  end_battery_level: column.double().nullable(),
  start_range_m: column.double().nullable(),
  end_range_m: column.double().nullable(),
  outside_temp_avg_c: column.double().nullable(),
  start_place: column.text().nullable(),
  end_place: column.text().nullable(),
  end_place_key: column.text().nullable(),
  notes: column.text().nullable(),
  tags: column.texts().defaultRaw("'{}'"),
  purpose: column.text().nullable(),
});

export const ChargeEntity = entity('charges', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  settled_at: column.bigint().nullable(),
  digest: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp().nullable(),
  duration_s: column.double(),
  energy_added_wh: column.double().nullable(),
  energy_drawn_wh: column.double().nullable(),
  energy_source: column.text().nullable(),
  inferred: column.boolean(),
  max_power_w: column.double().nullable(),
  charger_type: column.text().nullable(),
  start_battery_level: column.double().nullable(),
  end_battery_level: column.double().nullable(),
  start_range_m: column.double().nullable(),
  end_range_m: column.double().nullable(),
  odometer_m: column.double().nullable(),
  latitude: column.double().nullable(),
  longitude: column.double().nullable(),
  outside_temp_avg_c: column.double().nullable(),
  place: column.text().nullable(),
  cost: column.double().nullable(),
  currency: column.text().nullable(),
  cost_source: column.text().nullable(),
  manual_cost: column.double().nullable(),
  manual_currency: column.text().nullable(),
  billed_cost: column.double().nullable(),
  billed_currency: column.text().nullable(),
  imported_cost: column.double().nullable(),
});

export const GapEntity = entity('gaps', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  settled_at: column.bigint().nullable(),
  digest: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp(),
  distance_m: column.double(),
  start_odometer_m: column.double().nullable(),
  end_odometer_m: column.double().nullable(),
  start_latitude: column.double().nullable(),
  start_longitude: column.double().nullable(),
  end_latitude: column.double().nullable(),
  end_longitude: column.double().nullable(),
  start_battery_level: column.double().nullable(),
  end_battery_level: column.double().nullable(),
  start_place: column.text().nullable(),
  end_place: column.text().nullable(),
});

export const StateEntity = entity('states', {
  id: column.bigint().primary().autoincrement(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  settled_at: column.bigint().nullable(),
  digest: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp().nullable(),
  state: column.text(),
});

export const CheckpointEntity = entity('timeline_checkpoints', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  ts: column.bigint().primary(),
  version: column.text(),
  is_trailing: column.boolean(),
  state: column.text(),
});

export const EditEntity = entity('timeline_edits', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity),
  kind: column.text(),
  action: column.text(),
  from_ts: column.bigint(),
  to_ts: column.bigint(),
  at_ts: column.bigint().nullable(),
  corrections: column.json<unknown>().defaultRaw("'{}'"),
  reason: column.text().nullable(),
  created_at: column.timestamp(),
  status: column.text().default('pending'),
  originals: column.json<unknown>().defaultRaw("'[]'"),
  merged: column.json<unknown>().nullable(),
});

export const TripEntity = entity('trips', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity),
  name: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp(),
});

export const DriveLinkEntity = entity('drive_links', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity),
  drive_id: column.integer(),
  created_by: column.reference(UserEntity),
  token_hash: column.text(),
  created_at: column.timestamp(),
  expires_at: column.timestamp(),
  payload: column.json<unknown>(),
});

export const HiddenZoneEntity = entity('hidden_zones', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  latitude: column.double().primary(),
  longitude: column.double().primary(),
});

export const VisitCountEntity = entity('visit_counts', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  place_key: column.text().primary(),
  visits: column.integer(),
});
