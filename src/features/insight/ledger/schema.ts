import { z } from 'zod';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import { dateRange } from '../../accounts/index.js';
import { Totals } from '../../history/index.js';

export const LedgerInput = z.object({
  ...dateRange,
  by: z
    .enum(['day', 'month'])
    .meta({ id: 'LedgerUnit', description: "The length of an energy ledger's periods" })
    .optional()
    .describe('Also give each day or month'),
});
export type LedgerInput = z.infer<typeof LedgerInput>;

const Worth = Totals.shape.costs.describe('At the running mean price of what was in the battery');

export const Figures = z.object({
  added_wh: Measure.describe('Into the battery. Exactly the sum of the next seven, a null counting as 0'),
  stored_change_wh: Measure.describe('Positive when the battery ends fuller'),
  driving_wh: Measure,
  climate_wh: Measure.describe('From the battery, while parked'),
  sentry_wh: Measure,
  standby_wh: Measure.describe('Measured while parked with nothing seen on'),
  exported_wh: Measure.describe('Powershare'),
  unexplained_wh: z.number().describe('Negative when the gauge rose by itself'),
  unseen_driving_wh: Measure.describe('The part of `unexplained_wh` that went during gaps'),
  charging_loss_wh: Measure.describe('Drawn but not added, over the charges where both were measured'),
  range_lost_m: Measure.describe('Rated range lost while parked'),
  costs: Totals.shape.costs.describe('Paid for charging, one sum for each currency'),
  cost: Totals.shape.cost,
  driving_costs: Worth,
  climate_costs: Worth,
  sentry_costs: Worth,
  standby_costs: Worth,
  exported_costs: Worth,
  unpriced_wh: Measure.describe('What those five leave out, because its price is unknown'),
});
export type Figures = z.infer<typeof Figures>;

export const EnergyLedger = Figures.extend({
  periods: z
    .array(
      Figures.extend({
        date: z.string().describe('The first day of the day or month, as YYYY-MM-DD'),
        from: Timestamp,
        to: Timestamp,
      }).meta({ id: 'EnergyLedgerPeriod', description: 'One day or month of an energy ledger' }),
    )
    .describe('Oldest first, and they add up to the total. Empty without `by`'),
}).meta({
  id: 'EnergyLedger',
  description: 'Where the energy that was charged went, and what each use cost',
});
export type EnergyLedger = z.infer<typeof EnergyLedger>;
