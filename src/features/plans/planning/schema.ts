import { z } from 'zod';
import { DEFAULT_MARGIN } from '../../../domain/planning/index.js';
import { SECOND } from '../../../domain/time.js';
import { Id, Measure, TimeInput, Timestamp } from '../../../platform/procedure/index.js';

const PlanTime = TimeInput.regex(/^2[01]/, 'Expected a year from 2000 to 2199');

export const PreviewInput = z.object({
  geofence_id: Id.describe('The place whose prices count'),
  vehicle_id: Id.optional().describe('Use the level, power, losses and taper that this car has shown there'),
  energy_wh: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .describe('At the wall. Needed without `vehicle_id`'),
  power_w: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .describe('At the wall. Needed without `vehicle_id`'),
  target_level: z
    .number()
    .min(1)
    .max(100)
    .optional()
    .describe("Percent, in place of `energy_wh`. If both are absent, the car's charge limit"),
  from: PlanTime.optional().describe('The earliest start; now if absent'),
  ready_by: PlanTime.describe('At most 8 days after `from`'),
  margin_s: z
    .int32()
    .min(0)
    .max(86_400)
    .default(DEFAULT_MARGIN / SECOND)
    .describe('Aim to end this long before `ready_by`'),
  window_fee: z
    .number()
    .min(0)
    .max(1_000_000)
    .optional()
    .describe('For each window after the first; your setting `charge_window_fee` if absent'),
});
export type PreviewInput = z.infer<typeof PreviewInput>;

const PreviewWindow = z
  .object({ start: Timestamp, end: Timestamp })
  .meta({ id: 'ChargePreviewWindow', description: 'A time in which the car would charge' });

export const ChargePreview = z
  .object({
    windows: z.array(PreviewWindow),
    energy_wh: z.number().describe('At the wall'),
    cost: Measure.describe('Of the electricity alone. Null if the price of any of it is unknown'),
    cost_if_immediate: Measure.describe('Of the same energy, taken from `from` on without a pause'),
    fees: z.number().describe('For the windows after the first'),
    currency: z.string(),
    reachable: z.boolean().describe('False if even charging at once ends after `ready_by`'),
  })
  .meta({ id: 'ChargePreview', description: 'The cheapest hours for a charge, and what it would cost' });
export type ChargePreview = z.infer<typeof ChargePreview>;

export const ChargeSavings = z
  .object({
    currency: z.string(),
    runs: z.int32().describe('The stays under a plan that are compared'),
    runs_left_out: z.int32().describe('Stays whose energy or prices are unknown. Only their fees count'),
    energy_wh: z.number().describe('At the wall'),
    solar_wh: z.number().describe("The part of it that came from the house's surplus"),
    cost: z.number().describe('Of the electricity alone'),
    cost_if_immediate: z
      .number()
      .describe('Of the same energy from the grid, at full power from plugging in'),
    fees: z.number().describe("Tesla's, for the plans' commands, wakes and reads"),
    saving: z.number().describe('`cost_if_immediate` less `cost` and `fees`'),
  })
  .meta({ id: 'ChargeSavings', description: 'What planned charging saved in one currency' });
export type ChargeSavings = z.infer<typeof ChargeSavings>;
