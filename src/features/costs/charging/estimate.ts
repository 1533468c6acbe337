import { geofenceAt } from '../../../domain/geofence.js';
import { type Consumption, chargeCost, isPriced } from '../../../domain/tariffs/cost.js';
import { pricePeriods } from '../../../domain/tariffs/periods.js';
import type { CostSource, Pricing } from '../../../domain/tariffs/schema.js';
import { type Micros, SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import type { ChargingSession, Enricher } from '../../history/index.js';
import { readCurve } from './curve.js';

export type CostServices = Pick<Services, 'db' | 'geofences' | 'settings' | 'signalLog'>;

/** Everything that the cost of a vehicle's charges depends on, besides the charges. */
export interface Prices {
  zone: string;
  currency: string;
  defaultPrice: number | null;
  places: { id: number; latitude: number; longitude: number; radius: number; pricing: Pricing }[];
}

export interface Estimate {
  cost: number | null;
  currency: string | null;
  cost_source: CostSource | null;
}

type Charge = Consumption &
  Pick<ChargingSession, 'latitude' | 'longitude' | 'charger_type'> & { started_at: Micros };

const UNKNOWN: Estimate = { cost: null, currency: null, cost_source: null };
const UNPRICED: Pricing = {
  cost_per_kwh: null,
  cost_per_minute: null,
  session_fee: null,
  currency: null,
  tariffs: null,
};

export async function pricesFor({ geofences, settings }: CostServices, vehicleId: number): Promise<Prices> {
  const { timezone, currency, electricity_price } = await settings.of(await geofences.ownerOf(vehicleId));
  const places = (await geofences.forVehicle(vehicleId))
    .map(({ id, latitude, longitude, radius, pricing }) => ({ id, latitude, longitude, radius, pricing }))
    .filter(({ pricing }) => isPriced(pricing));
  return { zone: timezone, currency, defaultPrice: electricity_price, places };
}

export async function estimate(
  { signalLog }: CostServices,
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
  const cost = chargeCost(pricing, charge, periods, curve);
  if (cost === null) return UNKNOWN;
  return {
    cost,
    currency: pricing.currency ?? prices.currency,
    cost_source: place ? 'geofence' : 'default_price',
  };
}

/** Prices charges as the timeline computes them. A trigger lets typed and billed costs win. */
export function costEnricher(services: CostServices): Enricher {
  return async (vehicleId, records) => {
    if (!records.some(({ kind }) => kind === 'charge')) return [];
    const prices = await pricesFor(services, vehicleId);
    const columns: (Estimate | undefined)[] = [];
    for (const record of records)
      columns.push(
        record.kind === 'charge' ? await estimate(services, vehicleId, prices, record) : undefined,
      );
    return columns;
  };
}
