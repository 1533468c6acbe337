import { z } from 'zod';
import { VEHICLE_STATES } from '../../../domain/timeline/index.js';
import { Id, LEVELS, Measure, Timestamp } from '../../../platform/procedure/index.js';

export const VehicleState = z
  .enum(VEHICLE_STATES)
  .meta({ id: 'VehicleState', description: 'What a vehicle was doing during a stretch of time' });

export const CURRENT_STATES = [...VEHICLE_STATES, 'online'] as const;

export const CurrentState = z
  .enum(CURRENT_STATES)
  .meta({ id: 'CurrentVehicleState', description: 'What a vehicle is doing now' });

export const AccessLevel = z.enum(LEVELS).meta({
  id: 'AccessLevel',
  description:
    'What you may do with a vehicle: a viewer reads, a driver also commands, an owner also changes',
});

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
    state: CurrentState.nullable().describe('`online` is awake at the last sync, with no signal since'),
    healthy: z.boolean().nullable().describe('At the last sync it was in the account, and not in service'),
    battery_level: Measure.describe('Percent'),
    range_m: Measure,
    odometer_m: Measure,
    latitude: Measure,
    longitude: Measure,
    last_seen_at: Timestamp.nullable().describe('The time of its newest signal'),
    created_at: Timestamp,
    updated_at: Timestamp,
    level: AccessLevel.describe('What the caller is to it, as their role caps it'),
  })
  .meta({ id: 'Vehicle', description: 'A car, with its newest known values. Null is unknown' });
/** As it is to every caller. */
export type Vehicle = Omit<z.infer<typeof Vehicle>, 'level'>;

/** The most pressing first. */
export const ATTENTION_REASONS = [
  'low_battery',
  'tire_pressure',
  'no_power',
  'unlocked',
  'silent',
  'unavailable',
] as const;
export type AttentionReason = (typeof ATTENTION_REASONS)[number];

const Name = z.string().describe('Its name, or else its VIN');

export const VehicleAttention = z
  .object({
    vehicle_id: Id,
    name: Name,
    reasons: z.array(
      z.enum(ATTENTION_REASONS).meta({
        id: 'AttentionReason',
        description:
          'Below 20% and not charging; a tire pressure warning; plugged in without power; left unlocked for 30 minutes; no signal for 3 days; in service or gone from its account',
      }),
    ),
    battery_level: Measure.describe('Percent'),
    last_seen_at: Timestamp.nullable(),
  })
  .meta({ id: 'VehicleAttention', description: 'A vehicle that needs attention, and why' });

function counts<Name extends string>(names: readonly Name[]): z.ZodObject<Record<Name, z.ZodInt32>> {
  return z.object(Object.fromEntries(names.map((name) => [name, z.int32()])) as Record<Name, z.ZodInt32>);
}

export const FleetSummary = z
  .object({
    count: z.int32(),
    states: counts([...CURRENT_STATES, 'unknown']).meta({
      id: 'FleetStates',
      description: 'How many vehicles are in each state',
    }),
    attention: counts(['any', ...ATTENTION_REASONS]).meta({
      id: 'FleetAttention',
      description: 'How many vehicles need attention, for any reason and for each',
    }),
    ids: z.array(Id).nullable().describe('Null without `with_ids`'),
  })
  .meta({ id: 'FleetSummary', description: 'Totals of the vehicles that fit a filter' });

export const VehicleCluster = z
  .object({
    count: z.int32(),
    latitude: z.number(),
    longitude: z.number(),
    south: z.number(),
    west: z.number(),
    north: z.number(),
    east: z.number(),
    vehicle_id: Id.nullable().describe('Only in a cluster of one, like `name`'),
    name: Name.nullable(),
  })
  .meta({
    id: 'VehicleCluster',
    description: 'Vehicles that stand close together: their centre and their bounds',
  });
export type VehicleCluster = z.infer<typeof VehicleCluster>;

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
