import { z } from 'zod';
import { Currency } from '../../../domain/tariffs/schema.js';
import { Measure, TimeInput, Timestamp } from '../../../platform/procedure/index.js';

const Unit = z
  .enum(['litre', 'gallon', 'imperial_gallon'])
  .meta({ id: 'FuelUnit', description: 'The volume for which a fuel price is given' });
const Source = z.enum(['eia', 'manual']).meta({
  id: 'GasPriceSource',
  description: 'Whether a fuel price was entered by hand or fetched from the US EIA',
});

export const GasPrice = z
  .object({
    price: z.number().describe('Per `unit`, in `currency`'),
    unit: Unit,
    currency: z.string(),
    price_per_litre: z.number(),
    source: Source,
    recorded_at: Timestamp.describe('When the price took effect'),
  })
  .meta({ id: 'GasPrice', description: 'A fuel price, from the time at which it was recorded' });
export type GasPrice = z.infer<typeof GasPrice>;

export const GasPriceStatus = z
  .object({
    enabled: z.boolean().describe('Whether EIA is polled on a schedule'),
    source: Source,
    api_key_set: z.boolean(),
    litres_per_100km: z.number(),
    last_poll: Timestamp.nullable().describe('The last poll that succeeded'),
    last_error: z.string().nullable(),
    current_price: Measure,
    price_per_litre: Measure,
    unit: Unit.nullable(),
    currency: z.string().nullable(),
  })
  .meta({ id: 'GasPriceStatus', description: 'The current fuel price, and how it is kept up to date' });
export type GasPriceStatus = z.infer<typeof GasPriceStatus>;

export const GasPriceChange = z.object({
  enabled: z.boolean().optional(),
  source: Source.optional().describe('Becomes `manual` when a price is given'),
  litres_per_100km: z.number().min(0.5).max(100).optional().describe('Of the petrol car compared with'),
  price: z.number().positive().max(1e9).optional().describe('Needs `unit` and `currency`'),
  unit: Unit.optional(),
  currency: Currency.optional(),
  recorded_at: TimeInput.optional().describe('When the price took effect; now by default'),
});
export type GasPriceChange = z.infer<typeof GasPriceChange>;

const Saving = z
  .object({
    currency: z.string(),
    drives: z.int(),
    distance_m: z.number(),
    petrol_cost: z.number(),
    electricity_cost: z.number(),
    saved: z.number(),
  })
  .meta({
    id: 'PetrolSaving',
    description: 'What driving cost in electricity against fuel, in one currency',
  });

export const Savings = z
  .object({
    litres_per_100km: z.number(),
    drives: z.int(),
    uncompared_drives: z.int().describe('With an unknown figure, or prices in two currencies'),
    saved: Measure.describe('Null unless exactly one currency is involved'),
    currency: z.string().nullable(),
    savings: z.array(Saving),
  })
  .meta({ id: 'PetrolSavings', description: 'What was saved against a fuel car over a period' });
export type Savings = z.infer<typeof Savings>;
