import { z } from 'zod';
import { PricingInput } from '../../../domain/tariffs/schema.js';
import { Id, Measure } from '../../../platform/procedure/index.js';
import { ScopeInput } from '../../history/index.js';

const OtherPricing = z
  .strictObject({
    cost_per_kwh: PricingInput.shape.cost_per_kwh,
    tariffs: PricingInput.shape.tariffs,
    currency: PricingInput.shape.currency.describe(
      "If absent, that of the last priced charge, or else the owner's",
    ),
  })
  .meta({ id: 'WhatIfPricing', description: 'A fixed price or tariffs to try on past charges' });

export const WhatIfInput = ScopeInput.extend({
  geofence_id: Id.optional().describe('Only charges within this geofence'),
  price_feed_id: Id.optional().describe('The feed to try. Give this or `pricing`'),
  pricing: OtherPricing.optional(),
});
export type WhatIfInput = z.infer<typeof WhatIfInput>;

const Comparison = z.object({
  charges: z.int32().describe('AC charges that every figure covers'),
  charges_left_out: z
    .int32()
    .describe('With unknown energy or hours, solar energy, a missing price, or no cost in this currency'),
  energy_wh: z.number(),
  cost_paid: Measure.describe("With the place's fees. Null when no charge has a cost in this currency"),
  cost_as_charged: Measure.describe('Of the same energy at the same times, under the other prices'),
  cost_if_planned: Measure.describe('Of the same energy in the hours that the planner would have chosen'),
  fees_if_planned: Measure.describe("Tesla's fees for those plans' further windows"),
});
export type Comparison = z.infer<typeof Comparison>;

const Month = z
  .object({ month: z.string().describe('YYYY-MM'), ...Comparison.shape })
  .meta({ id: 'WhatIfMonth', description: "One month's charges under other prices" });

export const WhatIf = z
  .object({ currency: z.string(), ...Comparison.shape, months: z.array(Month).describe('Oldest first') })
  .meta({ id: 'WhatIf', description: 'What past charges would have cost under other prices' });
export type WhatIf = z.infer<typeof WhatIf>;
