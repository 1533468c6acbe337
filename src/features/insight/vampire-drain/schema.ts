import { z } from 'zod';
import { LOSS_SOURCES } from '../../../domain/vampire-drain.js';
import { Id, Measure, type PageInput, Timestamp } from '../../../platform/procedure/index.js';
import { ScopeInput } from '../../history/index.js';

export const ParkSelection = ScopeInput.extend({
  min_hours: z.number().min(1).max(168).default(6).describe('Leave out shorter stays'),
});
export type ParkSelection = z.infer<typeof ParkSelection> & PageInput;

export const VampireDrain = z
  .object({
    vehicle_id: Id,
    start_time: Timestamp,
    end_time: Timestamp,
    duration_s: z.number(),
    duration_hours: z.number(),
    start_battery_level: Measure,
    end_battery_level: Measure,
    range_lost_m: Measure,
    energy_lost_wh: Measure.describe('Null when the pack cooled, or no gauge was heard'),
    energy_source: z
      .enum(LOSS_SOURCES)
      .meta({
        id: 'DrainEnergySource',
        description: "The signals from which a parked car's loss was worked out",
      })
      .nullable(),
    drain_rate_w: Measure,
    sentry_on_s: Measure,
    climate_on_s: Measure,
  })
  .meta({ id: 'VampireDrain', description: 'The energy that a vehicle lost during one stay' });
export type VampireDrain = z.infer<typeof VampireDrain>;

export const VampireDrainStats = z
  .object({
    total_events: z.int32(),
    total_energy_lost_wh: Measure,
    avg_drain_rate_w: Measure,
    worst_drain_wh: Measure,
    sentry_drain_rate_w: Measure.describe('Over the time with only Sentry on'),
    climate_drain_rate_w: Measure.describe('Over the time with the climate running on the battery'),
    idle_drain_rate_w: Measure.describe('Over the time in which nothing was seen on'),
    total_range_lost_m: Measure,
    short_events: z.int32().describe('Stays under `min_hours`, which every other figure leaves out'),
    short_energy_lost_wh: Measure.describe('What those stays lost'),
  })
  .meta({
    id: 'VampireDrainStats',
    description: 'The energy lost while parked over a period, with its rates by cause',
  });
export type VampireDrainStats = z.infer<typeof VampireDrainStats>;
