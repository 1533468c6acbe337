import type { Corrections, Edit } from '../../domain/repair/index.js';
import type { BilledFee } from '../../domain/tariffs/bill.js';
import type { CostNote, CostSource } from '../../domain/tariffs/schema.js';
import type { ChargeRecord, DriveRecord, VehicleState } from '../../domain/timeline/index.js';
import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';
import type { SharedDrive } from './drive-links/schema.js';
import type { Drive } from './timeline/schema.js';

const measure = () => column.double().nullable();

const record = () => ({
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  settled_at: column.bigint().nullable(),
  digest: column.text(),
  started_at: column.timestamp(),
  ended_at: column.timestamp().nullable(),
});

const ends = () => ({
  start_odometer_m: measure(),
  end_odometer_m: measure(),
  start_latitude: measure(),
  start_longitude: measure(),
  end_latitude: measure(),
  end_longitude: measure(),
  start_battery_level: measure(),
  end_battery_level: measure(),
  start_place: column.text().nullable(),
  end_place: column.text().nullable(),
});

export const DriveEntity = entity('drives', {
  ...record(),
  ...ends(),
  duration_s: column.double(),
  distance_m: measure(),
  energy_used_wh: measure(),
  energy_regen_wh: measure(),
  energy_source: column.text<NonNullable<DriveRecord['energy_source']>>().nullable(),
  max_speed_mps: measure(),
  avg_speed_mps: measure(),
  start_range_m: measure(),
  end_range_m: measure(),
  outside_temp_avg_c: measure(),
  end_place_key: column.text().nullable(),
  notes: column.text().nullable(),
  tags: column.texts().defaultRaw("'{}'"),
  purpose: column.text<NonNullable<Drive['purpose']>>().nullable(),
  driver: column.text().nullable(),
  /** Who set or cleared it last. A value without a source is a person's. */
  purpose_source: column.text<'person' | 'rule'>().nullable(),
  driver_source: column.text<'person' | 'rule'>().nullable(),
});

export const ChargeEntity = entity('charges', {
  ...record(),
  duration_s: column.double(),
  energy_added_wh: measure(),
  energy_drawn_wh: measure(),
  energy_source: column.text<NonNullable<ChargeRecord['energy_source']>>().nullable(),
  inferred: column.boolean(),
  plugged_in_at: column.timestamp().nullable(),
  max_power_w: measure(),
  charger_type: column.text<'ac' | 'dc'>().nullable(),
  start_battery_level: measure(),
  end_battery_level: measure(),
  start_range_m: measure(),
  end_range_m: measure(),
  odometer_m: measure(),
  latitude: measure(),
  longitude: measure(),
  outside_temp_avg_c: measure(),
  place: column.text().nullable(),
  cost: measure(),
  currency: column.text().nullable(),
  cost_source: column.text<CostSource>().nullable(),
  cost_note: column.text<CostNote>().nullable(),
  manual_cost: measure(),
  manual_currency: column.text().nullable(),
  billed_cost: measure(),
  billed_currency: column.text().nullable(),
  billed_site_name: column.text().nullable(),
  billed_energy_wh: measure(),
  billed_fees: column.json<BilledFee[]>().nullable(),
  imported_cost: measure(),
});

export const GapEntity = entity('gaps', {
  ...record(),
  ...ends(),
  ended_at: column.timestamp(),
  distance_m: column.double(),
});

export const StateEntity = entity('states', {
  ...record(),
  id: column.bigint().primary().autoincrement(),
  state: column.text<VehicleState>(),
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
  kind: column.text<Edit['kind']>(),
  action: column.text<Edit['action']>(),
  from_ts: column.bigint(),
  to_ts: column.bigint(),
  at_ts: column.bigint().nullable(),
  corrections: column.json<Corrections>().defaultRaw("'{}'"),
  reason: column.text().nullable(),
  created_at: column.timestamp(),
  status: column.text<'pending' | 'applied' | 'undoing'>().default('pending'),
  originals: column.json<{ kind: Edit['kind']; row: object }[]>().defaultRaw("'[]'"),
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
  payload: column.json<SharedDrive>(),
});

export const HiddenZoneEntity = entity('hidden_zones', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  vehicle: column.relation(VehicleEntity, 'vehicle_id'),
  latitude: column.double().primary(),
  longitude: column.double().primary(),
});

export const VisitCountEntity = entity('visit_counts', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  place_key: column.text().primary(),
  visits: column.integer(),
});
