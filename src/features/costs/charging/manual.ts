import type { MergeListener } from '../../history/index.js';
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

/** Typed costs add up when charges merge. Between two currencies, the heir's cost stays. */
export const passOnManualCost: MergeListener = async (tx, { kind, fromId, intoId }) => {
  if (kind !== 'charge' || intoId === null) return;
  await tx.query(
    `update charges heir set manual_currency = gone.manual_currency,
       manual_cost = (coalesce(heir.manual_cost, 0)::numeric + gone.manual_cost::numeric)::float8
     from charges gone
     where heir.id = $2 and gone.id = $1 and gone.manual_cost is not null
       and (heir.manual_cost is null or heir.manual_currency = gone.manual_currency)`,
    [fromId, intoId],
  );
};
