import { geofenceAt } from '../../../domain/geofence.js';
import { meanPrice, toCents } from '../../../domain/tariffs/cost.js';
import { type Flow, whOf } from '../../../domain/tariffs/curve.js';
import type { PricePeriod } from '../../../domain/tariffs/periods.js';
import type { Micros } from '../../../domain/time.js';
import { GeofenceEntity, geofence } from '../../places/index.js';
import {
  currencyOf,
  flatRate,
  type Prices,
  type PricingNeeds,
  periodsOf,
  placesAt,
  pricesOf,
  type Rate,
  ratesEnergy,
} from './prices.js';

export interface PlacePrices {
  currency: string;
  /** They cover the span exactly. */
  periods: PricePeriod[];
}

/** As for a charge there, a place without a price takes that of one around it, or else the owner's. */
async function rateOf(
  needs: PricingNeeds,
  geofenceId: number,
  time: Micros | 'newest',
): Promise<{ prices: Prices; rate: Rate }> {
  const fence = (await needs.db.em().findOne(GeofenceEntity, geofenceId)) ?? geofence.missing();
  const prices = await pricesOf(needs, {
    ownerId: fence.owner_id,
    fences: await needs.geofences.ofOwner(fence.owner_id),
  });
  const priced = placesAt(prices, time).filter(ratesEnergy);
  const place = priced.find(({ id }) => id === geofenceId) ?? geofenceAt(priced, fence);
  return { prices, rate: place ?? flatRate(prices.defaultPrice) };
}

export async function pricesAt(
  needs: PricingNeeds,
  geofenceId: number,
  from: Micros,
  to: Micros,
): Promise<PlacePrices> {
  const { prices, rate } = await rateOf(needs, geofenceId, 'newest');
  const periods = await periodsOf(needs, prices, rate, { from, to, forecasts: true });
  return { currency: currencyOf(prices, rate), periods };
}

export async function priceEnergy(
  needs: PricingNeeds,
  geofenceId: number,
  flows: readonly Flow[],
): Promise<number | null> {
  const wh = whOf(flows);
  if (wh === 0) return 0;
  const from = Math.floor(Math.min(...flows.map((flow) => flow.from)));
  const to = Math.ceil(Math.max(...flows.map((flow) => flow.to)));
  const { prices, rate } = await rateOf(needs, geofenceId, from);
  const price = meanPrice(await periodsOf(needs, prices, rate, { from, to }), flows);
  return price === null ? null : toCents((price * wh) / 1000);
}
