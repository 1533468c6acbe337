import { z } from 'zod';

export const Currency = z.string().regex(/^[A-Z]{3}$/, 'Expected an ISO 4217 code, such as EUR');
/** Prices can be negative: some grids pay for load. */
export const Price = z.number().min(-1_000_000).max(1_000_000);
export const TimeOfDay = z
  .string()
  .regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, 'Expected a time from 00:00 to 24:00');

const tariffFields = {
  cost_per_kwh: Price,
  start_time: TimeOfDay.nullish().describe('HH:MM, inclusive; 00:00 if absent'),
  end_time: TimeOfDay.nullish().describe('HH:MM, exclusive; before `start_time`, it is on the next day'),
  weekdays: z.array(z.int32().min(1).max(7)).min(1).max(7).nullish().describe('1 is Monday'),
  valid_from: z.iso.date().nullish().describe('The first day'),
  valid_to: z.iso.date().nullish().describe('The last day'),
};

export const Tariff = z
  .object(tariffFields)
  .meta({ id: 'Tariff', description: 'A price for energy that applies at certain times, days or dates' });
export type Tariff = z.infer<typeof Tariff>;

// Strict, since a misspelt condition would make the price apply at all times.
const TariffInput = z
  .strictObject(tariffFields)
  .refine(({ valid_from, valid_to }) => !valid_from || !valid_to || valid_from <= valid_to, {
    path: ['valid_to'],
    message: 'Must not be before valid_from',
  })
  .refine(({ start_time, end_time }) => (start_time ?? '00:00') !== (end_time ?? '24:00'), {
    path: ['end_time'],
    message: 'Must differ from start_time; leave both out for the whole day',
  })
  .meta({
    id: 'NewTariff',
    description: 'A price for energy at certain times, days or dates, to store with a geofence',
  });

export const Pricing = z.object({
  cost_per_kwh: Price.nullable().describe('Where no tariff applies'),
  cost_per_minute: Price.nullable(),
  session_fee: Price.nullable(),
  currency: Currency.nullable().describe("Null means the owner's"),
  tariffs: z.array(Tariff).nullable().describe('The first that applies sets the price per kWh'),
});
export type Pricing = z.infer<typeof Pricing>;

export const UNPRICED: Pricing = {
  cost_per_kwh: null,
  cost_per_minute: null,
  session_fee: null,
  currency: null,
  tariffs: null,
};

export const PricingInput = Pricing.extend({ tariffs: z.array(TariffInput).max(200).nullable() }).partial();
export type PricingInput = z.infer<typeof PricingInput>;

export const COST_SOURCES = ['manual', 'vendor', 'geofence', 'default_price'] as const;
export type CostSource = (typeof COST_SOURCES)[number];

export const COST_NOTES = ['prices_missing'] as const;
export type CostNote = (typeof COST_NOTES)[number];
