import { geofenceAt } from '../../../domain/geofence.js';
import { billedEnergy, type Consumption, chargeCost, withSolar } from '../../../domain/tariffs/cost.js';
import { SECOND } from '../../../domain/time.js';
import { type ChargeRecord, opensVisit } from '../../../domain/timeline/index.js';
import type { ChargingSession, Enricher } from '../../history/index.js';
import { readCurve } from './curve.js';
import {
  currencyOf,
  flatRate,
  type Prices,
  type PricingNeeds,
  periodsOf,
  placesAt,
  pricesOf,
  ratesAnything,
  ratesEnergy,
  solarPriceAt,
} from './prices.js';
import { solarBetween } from './solar.js';

type Estimate = Pick<ChargingSession, 'cost' | 'currency' | 'cost_source' | 'cost_note'>;
type Charge = Consumption &
  Pick<ChargingSession, 'latitude' | 'longitude' | 'charger_type'> &
  Pick<ChargeRecord, 'started_at' | 'plugged_in_at'>;

const UNKNOWN: Estimate = { cost: null, currency: null, cost_source: null, cost_note: null };

export async function estimate(
  needs: PricingNeeds,
  vehicleId: number,
  prices: Prices,
  charge: Charge,
): Promise<Estimate> {
  const { charger_type: type, started_at: from } = charge;
  const place = geofenceAt(placesAt(prices, from).filter(ratesAnything), charge);
  const rate = place ?? flatRate(type === 'ac' ? prices.defaultPrice : null);
  if (!ratesAnything(rate)) return UNKNOWN;
  const to = from + Math.round(charge.duration_s * SECOND);
  const wh = billedEnergy(charge);
  const byFeed = rate.price_feed_id !== null;

  // Without energy, a hole in a feed's prices does not count.
  const needsPrice = byFeed ? wh !== 0 : ratesEnergy(rate);
  let periods = needsPrice ? await periodsOf(needs, prices, rate, { from, to }) : null;
  const curve =
    periods && periods.length > 1 ? await readCurve(needs.signalLog, vehicleId, type, { from, to, wh }) : [];
  const perKwh = solarPriceAt(prices, charge);
  if (periods && wh && perKwh !== null)
    periods = withSolar(
      periods,
      { wh, curve },
      { perKwh, flows: await solarBetween(needs.db, vehicleId, from, to) },
    );

  const fees = opensVisit(charge) ? rate.pricing : { ...rate.pricing, session_fee: null };
  const cost = chargeCost(fees, charge, periods, curve);
  if (cost === null) return { ...UNKNOWN, cost_note: byFeed && wh !== null ? 'prices_missing' : null };
  return {
    cost,
    currency: currencyOf(prices, rate),
    cost_source: place ? 'geofence' : 'default_price',
    cost_note: null,
  };
}

/** Prices charges as the timeline computes them. A trigger lets typed and billed costs win. */
export function costEnricher(needs: PricingNeeds): Enricher {
  return async (records) => {
    const charges = records.filter((record) => record.kind === 'charge');
    const vehicles = await needs.geofences.forVehicles(charges.map(({ vehicle_id }) => vehicle_id));
    const byOwner = new Map<string, Prices>();
    const estimates = new Map<object, Estimate>();
    for (const [vehicleId, own] of vehicles) {
      // An unclaimed vehicle has the install's settings, and the admins' places too.
      const key = [own.ownerId, ...own.fences.map(({ id }) => id)].join();
      const prices = byOwner.get(key) ?? (await pricesOf(needs, own));
      byOwner.set(key, prices);
      for (const charge of charges.filter(({ vehicle_id }) => vehicle_id === vehicleId))
        estimates.set(charge, await estimate(needs, vehicleId, prices, charge));
    }
    return records.map((record) => estimates.get(record));
  };
}
