import { createHash } from 'node:crypto';
import { type Circle, geofenceAt } from '../../../domain/geofence.js';
import { isPriced, pricesEnergy } from '../../../domain/tariffs/cost.js';
import { type PricePeriod, pricePeriods } from '../../../domain/tariffs/periods.js';
import { type Pricing, UNPRICED } from '../../../domain/tariffs/schema.js';
import { type Terms, termsAt } from '../../../domain/tariffs/terms.js';
import { type Micros, toMicros } from '../../../domain/time.js';
import type { VehicleFences } from '../../places/index.js';
import type { Needs } from '../needs.js';

export type PricingNeeds = Needs<'db' | 'geofences' | 'settings' | 'signalLog' | 'priceFeeds'>;

/** A place's terms at one time, or the owner's default price. */
export interface Rate extends Terms {
  pricing: Pricing;
}

interface Place extends Circle {
  id: number;
  /** Newest first. */
  rates: [Rate, ...Rate[]];
  solarPrice: number | null;
}

/** Everything that the cost of a vehicle's charges depends on, besides the charges and the feeds' prices. */
export interface Prices {
  zone: string;
  currency: string;
  defaultPrice: number | null;
  places: Place[];
  feeds: Map<number, { currency: string; firstPriceAt: Micros | null }>;
}

const toRate = ({ pricing, price_feed_id }: Terms): Rate => ({
  pricing: { ...UNPRICED, ...pricing },
  price_feed_id,
});

export const ratesEnergy = (rate: Rate): boolean => rate.price_feed_id !== null || pricesEnergy(rate.pricing);
export const ratesAnything = (rate: Rate): boolean => rate.price_feed_id !== null || isPriced(rate.pricing);

export async function pricesOf(
  { settings, priceFeeds }: PricingNeeds,
  { ownerId, fences }: VehicleFences,
): Promise<Prices> {
  const { timezone, currency, electricity_price } = await settings.of(ownerId);
  const places = fences.map((fence): Place => {
    const { id, latitude, longitude, radius, solar_cost_per_kwh: solarPrice } = fence;
    const former = fence.price_feed_id === null ? [] : fence.former_prices;
    return { id, latitude, longitude, radius, solarPrice, rates: [toRate(fence), ...former.map(toRate)] };
  });
  const feeds: Prices['feeds'] = new Map();
  for (const id of new Set(
    places.flatMap(({ rates }) => rates.flatMap((rate) => rate.price_feed_id ?? [])),
  )) {
    const feed = await priceFeeds.get(id);
    const firstPriceAt = feed?.first_price_at ? toMicros(feed.first_price_at) : null;
    if (feed) feeds.set(id, { currency: feed.currency, firstPriceAt });
  }
  return { zone: timezone, currency, defaultPrice: electricity_price, places, feeds };
}

export async function pricesFor(needs: PricingNeeds, vehicleId: number): Promise<Prices> {
  const { geofences } = needs;
  return pricesOf(needs, {
    ownerId: await geofences.ownerOf(vehicleId),
    fences: await geofences.forVehicle(vehicleId),
  });
}

/**
 * When it changes, all charges are priced again. So it leaves out a feed's prices, whose changes say what they
 * touch. Without feeds and solar prices it must stay as it is: signals that a cost was worked out from may be gone.
 */
export function digestOf({ zone, currency, defaultPrice, places, feeds }: Prices): string {
  const priced = places
    .filter(({ rates, solarPrice }) => ratesAnything(rates[0]) || solarPrice !== null)
    .map(({ rates, solarPrice, ...circle }) => ({
      ...circle,
      pricing: rates[0].pricing,
      ...(solarPrice !== null && { solarPrice }),
      ...(rates[0].price_feed_id !== null && { rates }),
    }));
  const currencies = feeds.size > 0 && { feeds: [...feeds].map(([id, feed]) => [id, feed.currency]) };
  const all = { zone, currency, defaultPrice, places: priced, ...currencies };
  return createHash('sha1').update(JSON.stringify(all)).digest('base64url');
}

/** Each place with the rate of a charge that starts at `time`, or with its newest. */
export function placesAt({ places, feeds }: Prices, time: Micros | 'newest'): (Place & Rate)[] {
  return places.flatMap((place) => {
    const rate =
      time === 'newest'
        ? place.rates[0]
        : termsAt(place.rates, time, (id) => feeds.get(id)?.firstPriceAt ?? null);
    return rate ? { ...place, ...rate } : [];
  });
}

export function solarPriceAt({ places }: Prices, point: Parameters<typeof geofenceAt>[1]): number | null {
  const sunny = places.filter(({ solarPrice }) => solarPrice !== null);
  return geofenceAt(sunny, point)?.solarPrice ?? null;
}

export const flatRate = (cost_per_kwh: number | null): Rate =>
  toRate({ pricing: { cost_per_kwh }, price_feed_id: null });

export function currencyOf(prices: Prices, { pricing, price_feed_id }: Rate): string {
  const feed = price_feed_id === null ? undefined : prices.feeds.get(price_feed_id);
  return feed?.currency ?? pricing.currency ?? prices.currency;
}

export async function periodsOf(
  { priceFeeds }: PricingNeeds,
  { zone }: Prices,
  { pricing, price_feed_id }: Rate,
  { from, to, forecasts = false }: { from: Micros; to: Micros; forecasts?: boolean },
): Promise<PricePeriod[]> {
  if (price_feed_id === null) return pricePeriods(pricing, zone, from, to);
  return priceFeeds.retail(price_feed_id, from, to, { forecasts });
}
