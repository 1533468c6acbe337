import { z } from 'zod';
import { Currency, Price, PricingInput, Tariff } from '../../../domain/tariffs/schema.js';
import {
  defineResource,
  Id,
  type Resource,
  TimeInput,
  Timestamp,
} from '../../../platform/procedure/index.js';
import type { PriceFeedRow } from '../entities.js';
import { SOURCE_NAMES } from '../sources/source.js';

export const priceFeed: Resource = defineResource({ name: 'price_feed', owner: 'user' });

const FeedSource = z.enum([...SOURCE_NAMES, 'push']).meta({
  id: 'PriceSourceName',
  description: 'Where prices come from. With `push` nothing is fetched, and you send them',
});

const Code = z
  .string()
  .trim()
  .regex(/^[\w-]{1,100}$/, 'Expected up to 100 letters, digits and hyphens');

const AREA = "One of the source's `areas`";
const PRODUCT = "Octopus's product code, such as `AGILE-24-10-01`";
const SITE = "The id of Tibber's home or Amber's site. Null is the account's only one";
const SURCHARGE = 'Added to the market price before tax, where none of `surcharges` applies';
const SURCHARGES = "The first that applies, in the owner's time zone, sets the surcharge";
const TAX = '0.19 is 19 %';

export const PriceFeedInput = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .regex(/^\P{Cc}*$/u, 'Expected no control characters'),
  source: FeedSource,
  currency: Currency,
  area: Code.nullish().describe(AREA),
  product: Code.nullish().describe(PRODUCT),
  site: Code.nullish().describe(SITE),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{1,4000}$/, 'Expected the token alone, with no spaces')
    .nullish()
    .describe('For a source that needs one. It is never shown again'),
  surcharge_per_kwh: Price.optional().describe(SURCHARGE),
  surcharges: PricingInput.shape.tariffs.describe(SURCHARGES),
  tax_rate: z.number().min(0).max(1, 'Expected a share of at most 1: 19 % is 0.19').optional().describe(TAX),
});
export type PriceFeedInput = z.infer<typeof PriceFeedInput>;

export const PriceFeed = z
  .object({
    id: Id,
    name: z.string(),
    source: FeedSource,
    currency: Currency,
    area: z.string().nullable().describe(AREA),
    product: z.string().nullable().describe(PRODUCT),
    site: z.string().nullable().describe(SITE),
    has_token: z.boolean(),
    surcharge_per_kwh: z.number().describe(SURCHARGE),
    surcharges: z.array(Tariff).nullable().describe(SURCHARGES),
    tax_rate: z.number().describe(TAX),
    first_price_at: Timestamp.nullable().describe('The start of its first price'),
    last_price_at: Timestamp.nullable().describe('The end of its last price, which may be a forecast'),
    fetched_at: Timestamp.nullable().describe('When its source last answered'),
    error: z.string().nullable().describe('Why the last fetch failed'),
    notice: z.string().nullable().describe('The credit or licence that the source asks to be shown'),
  })
  .meta({
    id: 'PriceFeed',
    description: 'Electricity prices that change with time, for geofences to follow',
  });
export type PriceFeed = z.infer<typeof PriceFeed>;
export type OwnedPriceFeed = PriceFeed & { owner_id: number };

export function toPriceFeed(row: PriceFeedRow): OwnedPriceFeed {
  const { token, options, progress, failures, paused_until, ...shown } = row;
  const { area = null, product = null, site = null } = options;
  return { ...shown, area, product, site, has_token: token !== null };
}

export const PriceSourceInfo = z
  .object({
    name: FeedSource,
    label: z.string(),
    areas: z.array(z.string()).nullable().describe('The choices for `area`. Null when it takes none'),
    needs: z.array(z.string()).describe('Which of `product` and `token` a feed must have'),
    currencies: z.array(z.string()).nullable().describe('Null when your account or your own prices decide'),
    retail: z.boolean().describe("Whether its prices are a customer's, with fees and tax"),
  })
  .meta({ id: 'PriceSource', description: 'A source that a price feed can use' });
export type PriceSourceInfo = z.infer<typeof PriceSourceInfo>;

export const PushedPrice = z
  .object({ start: TimeInput, end: TimeInput.describe('Exclusive'), price_per_kwh: Price })
  .meta({
    id: 'NewFeedPrice',
    description: "The market price of one interval, in whole units of the feed's currency",
  });
export type PushedPrice = z.infer<typeof PushedPrice>;

export const FeedPrice = z
  .object({
    start: Timestamp,
    end: Timestamp.describe('Exclusive'),
    price_per_kwh: z.number().describe('As it was fetched or pushed'),
    retail_per_kwh: z
      .number()
      .describe('With surcharge and tax. The mean, if the surcharge changes meanwhile'),
    forecast: z.boolean().describe('It may still change, so plans use it and costs do not'),
  })
  .meta({ id: 'FeedPrice', description: 'The price of electricity in one interval' });
export type FeedPrice = z.infer<typeof FeedPrice>;
