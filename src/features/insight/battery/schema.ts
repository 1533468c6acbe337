import { z } from 'zod';
import { CAPACITY_REASONS } from '../../../domain/battery/index.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';

const estimate = {
  uncertainty_wh: Measure.describe('Two standard errors of the capacity'),
  charge_count: z.int32().describe('The charges behind the capacity. Those of one plug-in count as one'),
  reason: z
    .enum(CAPACITY_REASONS)
    .meta({ id: 'CapacityReason', description: "Why a battery's capacity is unknown" })
    .nullable()
    .describe('Why it is null'),
  rated_range_m: Measure.describe("The car's own range, scaled to 100 %"),
};

export const BatteryReport = z
  .object({
    current_capacity_wh: Measure,
    original_capacity_wh: Measure.describe(
      "When new if the source is `user`, or else when this pack's recording began",
    ),
    original_source: z
      .enum(['user', 'first_charges'])
      .meta({ id: 'OriginalCapacitySource', description: "Where a battery's capacity when new comes from" })
      .nullable(),
    degradation_percent: Measure.describe(
      "Since the original capacity. Without the user's figure, null until the first and the latest charges are different ones",
    ),
    health_score: Measure.describe('100 less the degradation'),
    pack_changed_at: Timestamp.nullable().describe(
      'The first charge after the latest lasting step in capacity',
    ),
    previous_capacity_wh: Measure.describe('Just before that step'),
    ...estimate,
    projected_range_m: Measure.describe('A full battery at the consumption of recent drives'),
  })
  .meta({
    id: 'BatteryReport',
    description: "A battery's usable capacity and degradation, estimated from its charges",
  });
export type BatteryReport = z.infer<typeof BatteryReport>;

export const CapacityMonth = z
  .object({
    month: z.string().describe('YYYY-MM'),
    pack: z.int32().describe('Counts from 1. The month of a change shows the new pack only'),
    odometer_m: Measure,
    capacity_wh: Measure,
    ...estimate,
  })
  .meta({ id: 'CapacityMonth', description: "A battery's estimated capacity in one month" });
export type CapacityMonth = z.infer<typeof CapacityMonth>;

export const VehicleEnergy = z
  .object({
    total_energy_used_wh: Measure.describe('Net of regeneration'),
    total_energy_regen_wh: Measure,
    efficiency_wh_per_m: Measure,
    total_distance_m: Measure,
    drive_count: z.int32(),
  })
  .meta({
    id: 'VehicleEnergy',
    description: 'The energy that a vehicle used and regained in driving over a period',
  });
export type VehicleEnergy = z.infer<typeof VehicleEnergy>;

const band = {
  drive_count: z.int32(),
  distance_m: z.number(),
  energy_used_wh: z.number(),
  efficiency_wh_per_m: z.number(),
  projected_range_m: Measure,
};

export const Efficiency = z
  .object({
    by_temperature: z.array(
      z.object({ from_c: z.number(), to_c: z.number(), ...band }).meta({
        id: 'TemperatureBand',
        description: 'The consumption of the drives in one range of outside temperature',
      }),
    ),
    by_speed: z.array(
      z.object({ from_mps: z.number(), to_mps: z.number(), ...band }).meta({
        id: 'SpeedBand',
        description: 'The consumption of the drives in one range of average speed',
      }),
    ),
  })
  .meta({ id: 'Efficiency', description: "A vehicle's consumption by speed and by outside temperature" });
export type Efficiency = z.infer<typeof Efficiency>;

export const CurvePoint = z
  .object({
    battery_level: z.int32(),
    power_w: z.number().describe('The median over the charges'),
    max_power_w: z.number(),
    charge_count: z.int32(),
  })
  .meta({ id: 'ChargingCurvePoint', description: 'The charging power at one battery level' });

export const ChargingLosses = z
  .object({
    charge_count: z.int32(),
    energy_drawn_wh: Measure,
    energy_added_wh: Measure,
    energy_lost_wh: Measure,
    loss_percent: Measure,
  })
  .meta({
    id: 'ChargingLosses',
    description: 'The energy drawn from chargers against the energy that reached the battery',
  });
export type ChargingLosses = z.infer<typeof ChargingLosses>;

export const TireTrend = z
  .object({
    tire: z
      .enum(['front_left', 'front_right', 'rear_left', 'rear_right'])
      .meta({ id: 'TrendTire', description: "One of a car's four tyres" }),
    corrected_pressure_pa: Measure.describe('The last reading used, as it would be at 20 °C'),
    loss_pa_per_day: Measure,
    leaking: z.boolean().nullable().describe('Null with too few readings'),
    reading_count: z.int32(),
  })
  .meta({ id: 'TireTrend', description: 'Whether one tyre is losing pressure, corrected for temperature' });
export type TireTrend = z.infer<typeof TireTrend>;
