import { z } from 'zod';
import { FORECAST_REASONS } from '../../../domain/care/lease.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import { DateInput, Id, Measure } from '../../../platform/procedure/index.js';
import { Metres } from '../schema.js';

export const LeaseInput = z.object({
  starts_on: DateInput,
  ends_on: DateInput.describe('The last day'),
  allowance_m: Metres.min(1).describe('For the whole lease'),
  start_odometer_m: Metres.nullish().describe('By default, from the history, if it reaches back so far'),
  excess_price_per_km: z.number().min(0).max(1_000_000).nullish(),
  currency: Currency.nullish().describe("By default, the owner's"),
});
export type LeaseInput = z.infer<typeof LeaseInput>;

export const Lease = z
  .object({
    vehicle_id: Id,
    starts_on: z.iso.date(),
    ends_on: z.iso.date().describe('The last day'),
    allowance_m: z.number(),
    start_odometer_m: Measure.describe('As it was given'),
    excess_price_per_km: Measure,
    currency: z.string(),
    days_left: z.int32().describe('Today included. 0 once it has ended'),
    driven_m: Measure,
    remaining_m: Measure.describe('Negative beyond the allowance'),
    allowed_so_far_m: z.number().describe('The allowance, spread evenly over the lease'),
    forecast_m: Measure.describe('Driven by the end, at the pace so far'),
    excess_m: Measure.describe('The forecast beyond the allowance'),
    excess_cost: Measure.describe('Null without a forecast or a price'),
    reason: z
      .enum(FORECAST_REASONS)
      .meta({ id: 'LeaseForecastReason', description: 'Why a lease has no forecast' })
      .nullable(),
  })
  .meta({ id: 'Lease', description: "A lease's distance allowance, and how the vehicle stands against it" });
export type Lease = z.infer<typeof Lease>;
