import { z } from 'zod';
import { VEHICLE_STATES } from '../../../domain/timeline/index.js';
import { Id, LEVELS, Measure, Timestamp } from '../../../platform/procedure/index.js';

export const VehicleState = z
  .enum(VEHICLE_STATES)
  .meta({ id: 'VehicleState', description: 'What a vehicle was doing during a stretch of time' });

export const Vehicle = z
  .object({
    id: Id,
    vehicle_id: z.string().nullable().describe("Tesla's id, as text because it can exceed 2^53"),
    vin: z.string(),
    display_name: z.string().nullable(),
    labels: z.record(z.string(), z.string()).describe("The owner's own, such as `plate` or `driver`"),
    model: z.string().nullable(),
    trim_badging: z.string().nullable(),
    exterior_color: z.string().nullable(),
    wheel_type: z.string().nullable(),
    software_version: z.string().nullable(),
    state: z
      .enum([...VEHICLE_STATES, 'online'])
      .meta({ id: 'CurrentVehicleState', description: 'What a vehicle is doing now' })
      .nullable()
      .describe('`online` is awake at the last sync, with no signal since'),
    healthy: z.boolean().nullable().describe('At the last sync it was in the account, and not in service'),
    battery_level: Measure.describe('Percent'),
    range_m: Measure,
    odometer_m: Measure,
    latitude: Measure,
    longitude: Measure,
    last_seen_at: Timestamp.nullable().describe('The time of its newest signal'),
    created_at: Timestamp,
    updated_at: Timestamp,
    level: z
      .enum(LEVELS)
      .meta({
        id: 'AccessLevel',
        description:
          'What you may do with a vehicle: a viewer reads, a driver also commands, an owner also changes',
      })
      .describe('What the caller is to it, as their role caps it'),
  })
  .meta({ id: 'Vehicle', description: 'A car, with its newest known values. Null is unknown' });
/** As it is to every caller. */
export type Vehicle = Omit<z.infer<typeof Vehicle>, 'level'>;

export const Position = z
  .object({
    id: z.int().describe('The time in microseconds, which is unique within a vehicle'),
    vehicle_id: Id,
    timestamp: Timestamp,
    latitude: z.number(),
    longitude: z.number(),
    speed_mps: Measure,
    power_w: Measure.describe('Positive when the battery is drawn on'),
    heading: Measure.describe('Degrees clockwise from north'),
    elevation_m: Measure,
    odometer_m: Measure,
    ideal_range_m: Measure,
    rated_range_m: Measure,
    battery_level: Measure,
    inside_temp_c: Measure,
    outside_temp_c: Measure,
    fan_status: Measure,
    is_climate_on: z.boolean().nullable(),
  })
  .meta({ id: 'Position', description: 'Where a vehicle was at one time, with its main values' });
export type Position = z.infer<typeof Position>;
