import { z } from 'zod';
import { BilledFee } from '../../../domain/tariffs/bill.js';
import { COST_NOTES, COST_SOURCES } from '../../../domain/tariffs/schema.js';
import { CHARGE_ENERGY_SOURCES, DRIVE_ENERGY_SOURCES } from '../../../domain/timeline/index.js';
import { defineTopic } from '../../../platform/bus/index.js';
import { Id, Measure, Timestamp } from '../../../platform/procedure/index.js';
import { VehicleState } from '../../vehicles/index.js';

const span = {
  id: Id,
  vehicle_id: Id,
  started_at: Timestamp,
  ended_at: Timestamp.nullable().describe('Null while it goes on'),
};

const ends = {
  start_battery_level: Measure,
  end_battery_level: Measure,
  start_odometer_m: Measure,
  end_odometer_m: Measure,
  start_latitude: Measure,
  start_longitude: Measure,
  end_latitude: Measure,
  end_longitude: Measure,
  start_place: z.string().nullable(),
  end_place: z.string().nullable(),
};

export const Drive = z
  .object({
    ...span,
    duration_s: z.number(),
    distance_m: Measure,
    energy_used_wh: Measure.describe('Net of regeneration, so it can be negative'),
    energy_regen_wh: Measure,
    energy_source: z
      .enum(DRIVE_ENERGY_SOURCES)
      .meta({
        id: 'DriveEnergySource',
        description: "The signals from which a drive's energy was worked out",
      })
      .nullable(),
    max_speed_mps: Measure,
    avg_speed_mps: Measure,
    ...ends,
    start_range_m: Measure,
    end_range_m: Measure,
    outside_temp_avg_c: Measure,
    notes: z.string().nullable(),
    tags: z.array(z.string()),
    purpose: z
      .enum(['business', 'private', 'commute'])
      .meta({ id: 'DrivePurpose', description: 'What a drive was for, in the logbook' })
      .nullable(),
    driver: z.string().nullable().describe('Who drove, by name'),
  })
  .meta({
    id: 'Drive',
    description: 'One drive, with its distance, energy and places. It has no end while it lasts',
  });
export type Drive = z.infer<typeof Drive>;

export const ChargingSession = z
  .object({
    ...span,
    duration_s: z.number(),
    energy_added_wh: Measure.describe('Into the battery'),
    energy_drawn_wh: Measure.describe('From the grid'),
    energy_source: z
      .enum(CHARGE_ENERGY_SOURCES)
      .meta({
        id: 'ChargeEnergySource',
        description: "The signals from which a charge's energy was worked out",
      })
      .nullable()
      .describe('Anything but `counter` is an estimate'),
    inferred: z.boolean().describe('Nobody saw it: the battery gained energy during a silence'),
    plugged_in_at: Timestamp.nullable().describe(
      'The start of the first charge of the same plug-in, which pays its fee',
    ),
    max_power_w: Measure,
    charger_type: z
      .enum(['ac', 'dc'])
      .meta({ id: 'ChargerType', description: 'Whether a charger gave alternating or direct current' })
      .nullable(),
    cost: Measure,
    currency: z.string().nullable(),
    cost_source: z
      .enum(COST_SOURCES)
      .meta({ id: 'CostSource', description: "Where a charge's cost comes from" })
      .nullable(),
    place: z.string().nullable(),
    start_battery_level: Measure,
    end_battery_level: Measure,
    start_range_m: Measure,
    end_range_m: Measure,
    odometer_m: Measure,
    latitude: Measure,
    longitude: Measure,
    outside_temp_avg_c: Measure,
    billed_site_name: z.string().nullable().describe("The Supercharger's name on Tesla's bill"),
    billed_energy_wh: Measure.describe('What Tesla billed for. Null where it bills by time'),
    billed_fees: z
      .array(BilledFee)
      .nullable()
      .describe("The lines of Tesla's bill, even if a cost was typed"),
    cost_note: z
      .enum(COST_NOTES)
      .meta({ id: 'CostNote', description: 'Why a charge has no cost' })
      .nullable()
      .describe("`prices_missing`: its place's feed has no price yet for some of its energy"),
  })
  .meta({
    id: 'ChargingSession',
    description: 'One charge, with its energy, place and cost. It has no end while it lasts',
  });
export type ChargingSession = z.infer<typeof ChargingSession>;

export const Gap = z
  .object({ ...span, ended_at: Timestamp, distance_m: z.number(), ...ends })
  .meta({ id: 'Gap', description: 'Odometer distance that no drive covers' });
export type Gap = z.infer<typeof Gap>;

export const StateSpan = z.object({ ...span, id: z.int(), state: VehicleState }).meta({
  id: 'StateSpan',
  description: "A vehicle's state from one time to another. It has no end while it lasts",
});
export type StateSpan = z.infer<typeof StateSpan>;

export interface Rows {
  drive: Drive;
  charge: ChargingSession;
  gap: Gap;
  state: StateSpan;
}

export const KINDS = ['drive', 'charge', 'gap', 'state'] as const;
export type Kind = (typeof KINDS)[number];

export const TABLES: Record<Kind, string> = {
  drive: 'drives',
  charge: 'charges',
  gap: 'gaps',
  state: 'states',
};

/** A record that a pass wrote, as it now stands. */
export type Change = { [K in Kind]: { kind: K; row: Rows[K] } }[Kind];

export const timelineChanged = defineTopic<Change[]>('timeline');
