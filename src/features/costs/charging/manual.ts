import { ChargeEntity, type ChargingSession, changeColumns, chargingSession } from '../../history/index.js';
import { type PricingNeeds, pricesFor } from './prices.js';
import { reprice } from './reprice.js';

export interface ImportedCost {
  charge_id: number;
  amount: number;
  currency: string;
}

/** A trigger fills these in again from a typed or billed cost. */
const CLEARED = { cost: null, currency: null, cost_source: null, cost_note: null };

/** Null takes the typed cost back. Without a currency, the charge keeps its own or takes the owner's. */
export async function setManualCost(
  needs: PricingNeeds,
  { session_id: id, cost, currency }: { session_id: number; cost: number | null; currency?: string | null },
): Promise<ChargingSession> {
  const load = async (): Promise<ChargingSession> =>
    (await needs.db.em().findOne(ChargeEntity, { id })) ?? chargingSession.missing();
  const { vehicle_id } = await load();
  const prices = await pricesFor(needs, vehicle_id);
  await changeColumns(needs.db, 'charge', vehicle_id, { id }, (charge) => ({
    ...CLEARED,
    manual_cost: cost,
    manual_currency: cost === null ? null : (currency ?? charge.currency ?? prices.currency),
  }));
  if (cost === null) await reprice(needs, vehicle_id, [id]);
  return load();
}

/** Replaces all that imports gave the vehicle's charges. They count as typed, but a cost that the user typed stays. */
export async function setImportedCosts(
  needs: PricingNeeds,
  vehicleId: number,
  costs: ImportedCost[],
): Promise<void> {
  const wanted = new Map(costs.map((cost) => [cost.charge_id, cost]));
  const where = { $or: [{ id: [...wanted.keys()] }, { imported_cost: { $ne: null } }] };
  const cleared: number[] = [];
  await changeColumns(needs.db, 'charge', vehicleId, where, ({ id, manual_cost, imported_cost }) => {
    const { amount = null, currency = null } = wanted.get(id) ?? {};
    if (manual_cost !== imported_cost || imported_cost === amount) return undefined;
    if (amount === null) cleared.push(id);
    return { ...CLEARED, manual_cost: amount, imported_cost: amount, manual_currency: currency };
  });
  if (cleared.length > 0) await reprice(needs, vehicleId, cleared);
}
