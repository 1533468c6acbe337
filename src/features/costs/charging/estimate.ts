import { geofenceAt } from '../../../domain/geofence.js';
import { type Consumption, chargeCost, isPriced } from '../../../domain/tariffs/cost.js';
import { pricePeriods } from '../../../domain/tariffs/periods.js';
import { type Pricing, UNPRICED } from '../../../domain/tariffs/schema.js';
import { SECOND } from '../../../domain/time.js';
import { type ChargeRecord, opensVisit } from '../../../domain/timeline/index.js';
import type { UserSettings } from '../../accounts/index.js';
import type { ChargingSession, Enricher } from '../../history/index.js';
import type { VehicleFences } from '../../places/index.js';
import type { Needs } from '../needs.js';
import { readCurve } from './curve.js';

export type PricingNeeds = Needs<'db' | 'geofences' | 'settings' | 'signalLog'>;

/** Everything that the cost of a vehicle's charges depends on, besides the charges. */
export interface Prices {
  zone: string;
  currency: string;
  defaultPrice: number | null;
  places: { id: number; latitude: number; longitude: number; radius: number; pricing: Pricing }[];
}

type Estimate = Pick<ChargingSession, 'cost' | 'currency' | 'cost_source'>;
type Charge = Consumption &
  Pick<ChargingSession, 'latitude' | 'longitude' | 'charger_type'> &
  Pick<ChargeRecord, 'started_at' | 'plugged_in_at'>;

const UNKNOWN: Estimate = { cost: null, currency: null, cost_source: null };

function pricesOf(
  { timezone, currency, electricity_price }: UserSettings,
  fences: VehicleFences['fences'],
): Prices {
  const places = fences
    .map(({ id, latitude, longitude, radius, pricing }) => ({ id, latitude, longitude, radius, pricing }))
    .filter(({ pricing }) => isPriced(pricing));
  return { zone: timezone, currency, defaultPrice: electricity_price, places };
}

export async function pricesFor({ geofences, settings }: PricingNeeds, vehicleId: number): Promise<Prices> {
  return pricesOf(
    await settings.of(await geofences.ownerOf(vehicleId)),
    await geofences.forVehicle(vehicleId),
  );
}

export async function estimate(
  { signalLog }: PricingNeeds,
  vehicleId: number,
  prices: Prices,
  charge: Charge,
): Promise<Estimate> {
  const { charger_type: type, started_at: from } = charge;
  const place = geofenceAt(prices.places, charge);
  const pricing = place?.pricing ?? { ...UNPRICED, cost_per_kwh: type === 'ac' ? prices.defaultPrice : null };
  if (!isPriced(pricing)) return UNKNOWN;
  const to = from + Math.round(charge.duration_s * SECOND);
  const periods = pricePeriods(pricing, prices.zone, from, to);
  const curve = periods.length > 1 ? await readCurve(signalLog, vehicleId, type, from, to) : [];
  const due = opensVisit(charge) ? pricing : { ...pricing, session_fee: null };
  const cost = chargeCost(due, charge, periods, curve);
  if (cost === null) return UNKNOWN;
  return {
    cost,
    currency: pricing.currency ?? prices.currency,
    cost_source: place ? 'geofence' : 'default_price',
  };
}

/** Prices charges as the timeline computes them. A trigger lets typed and billed costs win. */
export function costEnricher(needs: PricingNeeds): Enricher {
  return async (records) => {
    const charges = records.filter((record) => record.kind === 'charge');
    const vehicles = await needs.geofences.forVehicles(charges.map(({ vehicle_id }) => vehicle_id));
    const byOwner = new Map<number, UserSettings>();
    const estimates = new Map<object, Estimate>();
    for (const [vehicleId, { ownerId, fences }] of vehicles) {
      const settings = byOwner.get(ownerId) ?? (await needs.settings.of(ownerId));
      byOwner.set(ownerId, settings);
      const prices = pricesOf(settings, fences);
      for (const charge of charges.filter(({ vehicle_id }) => vehicle_id === vehicleId))
        estimates.set(charge, await estimate(needs, vehicleId, prices, charge));
    }
    return records.map((record) => estimates.get(record));
  };
}
