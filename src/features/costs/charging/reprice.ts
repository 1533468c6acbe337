import type { Span } from '../../../domain/tariffs/market.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Where } from '../../../platform/database/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { type RecordRow, recomputeColumns } from '../../history/index.js';
import { CostProgressEntity } from '../entities.js';
import { estimate } from './estimate.js';
import { digestOf, type Prices, type PricingNeeds, pricesFor } from './prices.js';

function estimateAgain(
  needs: PricingNeeds,
  vehicleId: number,
  prices: Prices,
  which: Where<RecordRow<'charge'>> & object,
): Promise<void> {
  const where = { ...which, manual_cost: null, billed_cost: null };
  return recomputeColumns(needs.db, 'charge', vehicleId, where, async (charges) => {
    const costs = [];
    for (const charge of charges) {
      const started_at = toMicros(charge.started_at);
      const plugged_in_at = toMicros(charge.plugged_in_at ?? charge.started_at);
      costs.push(await estimate(needs, vehicleId, prices, { ...charge, started_at, plugged_in_at }));
    }
    return costs;
  });
}

/** Estimates the given charges again, or all of the vehicle's if its prices have changed. */
export async function reprice(needs: PricingNeeds, vehicle_id: number, chargeIds?: number[]): Promise<void> {
  const { db } = needs;
  const prices = await pricesFor(needs, vehicle_id);
  if (chargeIds) return estimateAgain(needs, vehicle_id, prices, { id: chargeIds });
  const priced_with = digestOf(prices);
  if (await db.em().count(CostProgressEntity, { vehicle_id, priced_with })) return;
  await db.update(CostProgressEntity, { vehicle_id }, { priced_with: null });
  await estimateAgain(needs, vehicle_id, prices, {});
  if (await db.em().count(VehicleEntity, vehicle_id))
    await db.em().upsert(CostProgressEntity, { vehicle_id, priced_with });
}

/** Estimates the charges again that overlap one of the spans. */
export async function repriceSpans(needs: PricingNeeds, vehicleId: number, spans: Span[]): Promise<void> {
  const overlaps = spans.map(({ from, to }) => ({
    started_at: { $lt: formatTimestamp(to) },
    $or: [{ ended_at: null }, { ended_at: { $gte: formatTimestamp(from) } }],
  }));
  if (spans.length > 0)
    await estimateAgain(needs, vehicleId, await pricesFor(needs, vehicleId), { $or: overlaps });
}
