import { column, entity, type RowOf } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';
import type { Drive } from '../history/index.js';
import { GeofenceEntity } from '../places/index.js';

const ofVehicle = () => ({ id: column.id(), vehicle_id: column.reference(VehicleEntity) });

export const ReminderEntity = entity('service_reminders', {
  ...ofVehicle(),
  /** Who is told while the car has no owner. */
  author_id: column.reference(UserEntity).nullable(),
  title: column.text(),
  due_on: column.text().nullable(),
  due_odometer_m: column.double().nullable(),
  every_months: column.integer().nullable(),
  every_m: column.double().nullable(),
  notice_days: column.integer().nullable(),
  notice_m: column.double().nullable(),
  notified_at: column.timestamp().nullable(),
  done: column.boolean().default(false),
});
export type ReminderRow = RowOf<typeof ReminderEntity>;

export const ServiceEntity = entity('service_records', {
  ...ofVehicle(),
  reminder_id: column.reference(ReminderEntity).nullable(),
  title: column.text(),
  done_on: column.text(),
  odometer_m: column.double().nullable(),
  cost: column.double().nullable(),
  currency: column.text().nullable(),
  notes: column.text().nullable(),
});
export type ServiceRow = RowOf<typeof ServiceEntity>;

export const TireSetEntity = entity('tire_sets', {
  ...ofVehicle(),
  name: column.text(),
  notes: column.text().nullable(),
});

export const MountingEntity = entity('tire_mountings', {
  ...ofVehicle(),
  tire_set_id: column.reference(TireSetEntity),
  mounted_at: column.timestamp(),
  /** The car's next mounting ends it too. */
  removed_at: column.timestamp().nullable(),
});
export type MountingRow = RowOf<typeof MountingEntity>;

export const VehicleLeaseEntity = entity('vehicle_leases', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  starts_on: column.text(),
  ends_on: column.text(),
  allowance_m: column.double(),
  start_odometer_m: column.double().nullable(),
  excess_price_per_km: column.double().nullable(),
  currency: column.text(),
});

/** A place's name without its id is a place that was deleted, however that came about. */
export const DriveRuleEntity = entity('drive_rules', {
  ...ofVehicle(),
  name: column.text(),
  position: column.integer(),
  enabled: column.boolean().default(true),
  start_geofence_id: column.reference(GeofenceEntity).nullable(),
  start_place: column.text().nullable(),
  end_geofence_id: column.reference(GeofenceEntity).nullable(),
  end_place: column.text().nullable(),
  weekdays: column.integers().nullable(),
  start_time: column.text().nullable(),
  end_time: column.text().nullable(),
  purpose: column.text<NonNullable<Drive['purpose']>>().nullable(),
  driver: column.text().nullable(),
});
export type DriveRuleRow = RowOf<typeof DriveRuleEntity>;
