import type { Run } from '../../domain/planning/control/types.js';
import { column, entity, type RowOf } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';
import { GeofenceEntity } from '../places/index.js';

export const ChargePlanEntity = entity('charge_plans', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity),
  /** Null once the place is deleted, which switches the plan off. */
  geofence_id: column.reference(GeofenceEntity).nullable(),
  /** Whose place it is, and as whom its commands are sent. */
  owner_id: column.reference(UserEntity),
  enabled: column.boolean().default(true),
  target_level: column.integer(),
  min_level: column.integer().default(0),
  ready_by: column.text(),
  weekdays: column.integers().nullable(),
  margin_s: column.integer(),
  solar: column.boolean().default(false),
  /** What the owner has asked for, until the runner takes it up. */
  override: column.text<'now' | 'plan'>().nullable(),
});
export type ChargePlanRow = RowOf<typeof ChargePlanEntity>;

export const PlanRunEntity = entity('charge_plan_runs', {
  id: column.id(),
  charge_plan_id: column.reference(ChargePlanEntity).nullable(),
  vehicle_id: column.reference(VehicleEntity),
  geofence_id: column.reference(GeofenceEntity).nullable(),
  owner_id: column.reference(UserEntity).nullable(),
  /** When the car would have begun to charge without the plan. */
  started_at: column.timestamp(),
  ended_at: column.timestamp().nullable(),
  ready_by: column.timestamp(),
  /** At the wall, at the highest current. */
  power_w: column.double().nullable(),
  /** What Tesla bills for the run's commands, wakes and reads. */
  fees_usd: column.double().default(0),
  target_level: column.integer().nullable(),
  start_level: column.double().nullable(),
  end_level: column.double().nullable(),
  /** Null once the run has ended and all that it set is undone. */
  memory: column.json<Run>().nullable(),
});
export type PlanRunRow = RowOf<typeof PlanRunEntity>;

export const SolarMeterEntity = entity('solar_meters', {
  geofence_id: column.reference(GeofenceEntity).primary(),
  export_power_w: column.double(),
  read_at: column.timestamp(),
});
