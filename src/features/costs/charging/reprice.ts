import { createHash } from 'node:crypto';
import { toMicros } from '../../../domain/time.js';
import { defined } from '../../../platform/database/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { recomputeColumns } from '../../history/index.js';
import { CostProgressEntity } from '../entities.js';
import { estimate, type PricingNeeds, pricesFor } from './estimate.js';

/** Estimates the given charges again, or all of the vehicle's if its prices have changed. */
export async function reprice(needs: PricingNeeds, vehicle_id: number, chargeIds?: number[]): Promise<void> {
  const { db } = needs;
  const prices = await pricesFor(needs, vehicle_id);
  const priced_with = createHash('sha1').update(JSON.stringify(prices)).digest('base64url');
  if (!chargeIds) {
    if (await db.em().count(CostProgressEntity, { vehicle_id, priced_with })) return;
    await db.update(CostProgressEntity, { vehicle_id }, { priced_with: null });
  }
  const where = defined({ id: chargeIds, manual_cost: null, billed_cost: null });
  await recomputeColumns(db, 'charge', vehicle_id, where, async (charges) => {
    const costs = [];
    for (const charge of charges) {
      const started_at = toMicros(charge.started_at);
      const plugged_in_at = toMicros(charge.plugged_in_at ?? charge.started_at);
      costs.push(await estimate(needs, vehicle_id, prices, { ...charge, started_at, plugged_in_at }));
    }
    return costs;
  });
  if (!chargeIds && (await db.em().count(VehicleEntity, vehicle_id)))
    await db.em().upsert(CostProgressEntity, { vehicle_id, priced_with });
}
