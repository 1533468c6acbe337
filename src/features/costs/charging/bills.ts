import { DAY, formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import { listVehicleIds, VehicleEntity } from '../../../signals/index.js';
import { memberOf, responseOf, teslaFailed } from '../../../tesla/index.js';
import type { CallOptions } from '../../connection/index.js';
import { ChargeEntity, writeColumns } from '../../history/index.js';
import { BilledChargeEntity, CostProgressEntity } from '../entities.js';
import { billedCosts } from '../matching.sql.js';
import type { Needs } from '../needs.js';
import { type Bill, readBill } from './bill-entry.js';
import type { PricingNeeds } from './prices.js';
import { reprice } from './reprice.js';

export type BillNeeds = PricingNeeds & Needs<'tesla' | 'clock' | 'log'>;

const MAX_PAGES = 500;
/** How long after a charge its bill may still appear or change. */
const BILLING_DELAY: Micros = 7 * DAY;

async function download(
  { db, tesla }: BillNeeds,
  vehicleId: number,
  since: Micros | null,
  options: CallOptions,
): Promise<Bill[]> {
  const { vin } = await db.em().findOneOrFail(VehicleEntity, vehicleId);
  const query = new URLSearchParams({
    vin,
    pageSize: '50',
    ...(since !== null && { startTime: formatTimestamp(since) }),
  });
  // A relay may not pass the filter on.
  const isOwn = (entry: unknown): boolean => (memberOf(entry, 'vin') ?? vin) === vin;
  const entries = new Map<unknown, unknown>();
  for (let page = 1; page <= MAX_PAGES; page++) {
    const path = `/dx/charging/history?${query}&pageNo=${page}`;
    const reply = await tesla.forVehicle(vehicleId, { ...options, method: 'GET', path });
    // This reply has no `response` wrapper, but a refusal reads like any other.
    const data = reply.status === 200 ? memberOf(reply.body, 'data') : responseOf(reply);
    if (!Array.isArray(data)) throw teslaFailed("Tesla's answer is not a charging history.");
    const known = entries.size;
    for (const entry of data) entries.set(String(memberOf(entry, 'sessionId')), entry);
    if (entries.size === known)
      return [...entries.values()].filter(isOwn).flatMap((entry) => readBill(vehicleId, entry) ?? []);
  }
  throw teslaFailed(`Tesla's charging history did not end within ${MAX_PAGES} pages.`);
}

/** One that is known already stays as it is. */
export async function addBill(sql: Sql, bill: Bill): Promise<void> {
  await sql.em().upsert(BilledChargeEntity, bill, { onConflictAction: 'ignore' });
}

/** Returns how many charges have a bill. */
async function assignBills(needs: PricingNeeds, vehicleId: number): Promise<number> {
  const costs = await billedCosts(needs.db, vehicleId);
  await writeColumns(needs.db, 'charge', vehicleId, costs);
  const freed = costs.filter(({ billed_cost }) => billed_cost === null).map(({ id }) => id);
  if (freed.length > 0) await reprice(needs, vehicleId, freed);
  return costs.length - freed.length;
}

/** Follows changed prices, and charges that were divided anew since their bills came. */
export async function refreshCosts(needs: PricingNeeds, stopping: AbortSignal): Promise<void> {
  const vehicles = (await listVehicleIds(needs.db, null)).map((id) => ({ id }));
  await forEachSettled(vehicles, { nameOf: nameVehicle, stopping }, async ({ id }) => {
    if (!(await needs.db.em().findOne(ChargeEntity, { vehicle_id: id }))) return;
    await reprice(needs, id);
    if (await needs.db.em().findOne(BilledChargeEntity, { vehicle_id: id })) await assignBills(needs, id);
  });
}

export async function fetchBills(
  needs: BillNeeds,
  vehicleId: number,
  since: Micros | null,
  options: CallOptions,
): Promise<{ fetched: number; matched: number }> {
  const { db, clock } = needs;
  const bills = await download(needs, vehicleId, since, options);
  await db.em().upsertMany(BilledChargeEntity, bills);
  const bills_fetched_at = formatTimestamp(clock.now());
  await db.em().upsert(CostProgressEntity, { vehicle_id: vehicleId, bills_fetched_at });
  return { fetched: bills.length, matched: await assignBills(needs, vehicleId) };
}

/** Asks only about cars with a charge whose bill may be new. One car's failure does not stop the others. */
export async function fetchDueBills(needs: BillNeeds, stopping: AbortSignal): Promise<void> {
  const { db, tesla, settings, log } = needs;
  if ((await settings.install()).suspended) return;
  for (const { vehicleId } of await tesla.linkedVehicles()) {
    if (stopping.aborted) return;
    const progress = await db.em().findOne(CostProgressEntity, { vehicle_id: vehicleId });
    const since = progress?.bills_fetched_at ? toMicros(progress.bills_fetched_at) - BILLING_DELAY : null;
    const due = await db.em().findOne(ChargeEntity, {
      vehicle_id: vehicleId,
      started_at: { $gte: formatTimestamp(since ?? 0) },
      ended_at: { $ne: null },
      $or: [{ charger_type: null }, { charger_type: 'dc' }],
    });
    if (!due) continue;
    await fetchBills(needs, vehicleId, since, {}).catch((error) =>
      log.warn({ err: error, vehicleId }, 'The charging history was not fetched'),
    );
  }
}
