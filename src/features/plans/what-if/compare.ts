import { sum } from '../../../domain/battery/statistics.js';
import { localDate } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { geofenceAt } from '../../../domain/geofence.js';
import { groupBy } from '../../../domain/group-by.js';
import { DEFAULT_MARGIN, planCharge } from '../../../domain/planning/index.js';
import { meanPrice, pricesEnergy, toCents } from '../../../domain/tariffs/cost.js';
import { type PricePeriod, pricePeriods } from '../../../domain/tariffs/periods.js';
import { UNPRICED } from '../../../domain/tariffs/schema.js';
import { HOUR, type Micros } from '../../../domain/time.js';
import { MAX_AC_W } from '../../../domain/timeline/index.js';
import { defined } from '../../../platform/database/index.js';
import { type Caller, within } from '../../../platform/procedure/index.js';
import { readCurve, solarBetween } from '../../costs/index.js';
import { findRows, resolveScope, type Scope } from '../../history/index.js';
import { GeofenceEntity, geofence } from '../../places/index.js';
import { priceFeed } from '../../prices/index.js';
import type { Needs } from '../needs.js';
import { windowFeeOf } from '../planning/index.js';
import type { Comparison, WhatIf, WhatIfInput } from './schema.js';
import { departuresOf, type PastCharge, type Stay, staysOf, toPastCharge } from './stays.js';

export type WhatIfNeeds = Needs<'db' | 'clock' | 'signalLog' | 'settings' | 'priceFeeds'>;

/** The prices to try. */
interface Offer {
  currency: string | null;
  periods(from: Micros, to: Micros): Promise<PricePeriod[]>;
}

type Priced = PastCharge & { wh: number; asCharged: number };
type Compared = Priced & { ifPlanned: number; fees: number };

async function offerOf(
  { priceFeeds }: WhatIfNeeds,
  { price_feed_id, pricing }: WhatIfInput,
  zone: string,
): Promise<Offer> {
  if (!price_feed_id === !pricing) throw badRequest('Give either price_feed_id or pricing.');
  if (price_feed_id) {
    const { currency } = (await priceFeeds.get(price_feed_id)) ?? priceFeed.missing();
    return {
      currency,
      periods: (from, to) => priceFeeds.retail(price_feed_id, from, to, { forecasts: false }),
    };
  }
  const other = { ...UNPRICED, ...defined(pricing ?? {}) };
  if (!pricesEnergy(other)) throw badRequest('pricing needs cost_per_kwh or tariffs.');
  return { currency: other.currency, periods: async (from, to) => pricePeriods(other, zone, from, to) };
}

async function chargesIn({ db }: WhatIfNeeds, scope: Scope, geofenceId?: number): Promise<PastCharge[]> {
  const fence = geofenceId && ((await db.em().findOne(GeofenceEntity, geofenceId)) ?? geofence.missing());
  const where = {
    vehicle_id: scope.vehicleIds,
    $or: [{ charger_type: 'ac' }, { charger_type: null }],
    started_at: within(scope),
    ended_at: { $ne: null },
  };
  const rows = await findRows(db, 'charge', where, {});
  return rows.filter((row) => !fence || geofenceAt([fence], row)).map(toPastCharge);
}

/** A charge of unknown kind counts if it was watched, and slow enough. */
const wasAc = ({ row, from, to, wh }: PastCharge): boolean =>
  row.charger_type === 'ac' || (!row.inferred && (wh ?? 0) * HOUR <= MAX_AC_W * (to - from));

/** Leaves out what cannot be priced, and charges with solar energy, which no supplier sold. */
async function priceAsCharged(
  { db, signalLog }: WhatIfNeeds,
  offer: Offer,
  charges: PastCharge[],
): Promise<Priced[]> {
  const priced: Priced[] = [];
  for (const charge of charges) {
    const { from, to, wh, row } = charge;
    if (!wh || to <= from || (await solarBetween(db, row.vehicle_id, from, to)).length > 0) continue;
    const periods = await offer.periods(from, to);
    const curve = periods.length > 1 ? await readCurve(signalLog, row.vehicle_id, 'ac', charge) : [];
    const price = meanPrice(periods, curve);
    if (price !== null) priced.push({ ...charge, wh, asCharged: toCents((price * wh) / 1000) });
  }
  return priced;
}

/** Each charge takes its share of the plan by its energy. Where the plan has no price, it stays as it was. */
async function planStay(
  offer: Offer,
  { charges, from, until }: Stay<Priced>,
  windowFee: number,
): Promise<Compared[]> {
  const energyWh = sum(charges, ({ wh }) => wh);
  const powerW = (energyWh * HOUR) / sum(charges, (charge) => charge.to - charge.from);
  const prices = await offer.periods(from, until);
  const readyBy = prices.findLast(({ perKwh }) => perKwh !== null)?.to ?? until;
  const demand = [{ energyWh, powerW }];
  const { cost, fees } = planCharge({ prices, demand, from, readyBy, margin: DEFAULT_MARGIN, windowFee });
  return charges.map((charge) => {
    const share = charge.wh / energyWh;
    if (cost === null) return { ...charge, ifPlanned: charge.asCharged, fees: 0 };
    return { ...charge, ifPlanned: toCents(cost * share), fees: fees * share };
  });
}

async function planAll(
  { db, clock }: WhatIfNeeds,
  offer: Offer,
  charges: Priced[],
  windowFee: number,
): Promise<Compared[]> {
  const compared: Compared[] = [];
  for (const [vehicleId, own] of groupBy(charges, ({ row }) => row.vehicle_id)) {
    const departures = await departuresOf(db, vehicleId, own[0]?.from ?? 0, own.at(-1)?.to ?? 0);
    for (const stay of staysOf(own, departures, clock.now()))
      compared.push(...(await planStay(offer, stay, windowFee)));
  }
  return compared;
}

function totalsOf(found: number, charges: Compared[], paid: boolean): Comparison {
  const total = (of: (charge: Compared) => number): number | null =>
    charges.length > 0 ? toCents(sum(charges, of)) : null;
  return {
    charges: charges.length,
    charges_left_out: found - charges.length,
    energy_wh: sum(charges, ({ wh }) => wh),
    cost_paid: paid ? total(({ row }) => row.cost ?? 0) : null,
    cost_as_charged: total(({ asCharged }) => asCharged),
    cost_if_planned: total(({ ifPlanned }) => ifPlanned),
    fees_if_planned: total(({ fees }) => fees),
  };
}

export async function compare(needs: WhatIfNeeds, caller: Caller, input: WhatIfInput): Promise<WhatIf> {
  const scope = await resolveScope(needs, caller, input);
  const settings = await needs.settings.of(caller.userId);
  const offer = await offerOf(needs, input, scope.zone);
  const found = await chargesIn(needs, scope, input.geofence_id);
  const currency =
    offer.currency ?? found.findLast(({ row }) => row.currency)?.row.currency ?? settings.currency;

  const priced = await priceAsCharged(needs, offer, found.filter(wasAc));
  // An owner who has entered no price can still try one.
  const paid = priced.filter(({ row }) => row.cost !== null && row.currency === currency);
  const compared = await planAll(needs, offer, paid.length > 0 ? paid : priced, windowFeeOf(settings));

  const monthOf = ({ from }: PastCharge): string => localDate(from, scope.zone).slice(0, 7);
  const byMonth = groupBy(compared, monthOf);
  const months = [...groupBy(found, monthOf)].map(([month, all]) => ({
    month,
    ...totalsOf(all.length, byMonth.get(month) ?? [], paid.length > 0),
  }));
  return { currency, ...totalsOf(found.length, compared, paid.length > 0), months };
}
