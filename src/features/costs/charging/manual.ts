import { type CostServices, pricesFor } from './estimate.js';
import { reprice } from './reprice.js';

/** Null takes the typed cost back. Without a currency, the charge keeps its own or takes the owner's. */
export async function setManualCost(
  services: CostServices,
  { id, vehicle_id }: { id: number; vehicle_id: number },
  cost: number | null,
  currency: string | null,
): Promise<void> {
  const prices = await pricesFor(services, vehicle_id);
  await services.db.query(
    `update charges set manual_cost = $2::float8,
       manual_currency = case when $2::float8 is not null then coalesce($3, currency, $4) end,
       cost = null, currency = null, cost_source = null
     where id = $1`,
    [id, cost, currency, prices.currency],
  );
  if (cost === null) await reprice(services, vehicle_id, [id]);
}
