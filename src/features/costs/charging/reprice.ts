import { createHash } from 'node:crypto';
import { toMicros } from '../../../domain/time.js';
import type { ChargingSession } from '../../history/index.js';
import { type CostServices, estimate, pricesFor } from './estimate.js';

const BATCH = 500;

/** Estimates the given charges again, or all of the vehicle's if its prices have changed. */
export async function reprice(
  services: CostServices,
  vehicleId: number,
  chargeIds?: number[],
): Promise<void> {
  const { db } = services;
  const prices = await pricesFor(services, vehicleId);
  const digest = createHash('sha1').update(JSON.stringify(prices)).digest('base64url');
  if (!chargeIds) {
    const done = await db.query('select 1 from cost_progress where vehicle_id = $1 and priced_with = $2', [
      vehicleId,
      digest,
    ]);
    if (done.length > 0) return;
    await db.query('update cost_progress set priced_with = null where vehicle_id = $1', [vehicleId]);
  }
  const charges = await db.query<ChargingSession & { digest: string }>(
    `select * from charges where vehicle_id = $1 and ($2::int[] is null or id = any($2))
     and manual_cost is null and billed_cost is null`,
    [vehicleId, chargeIds ?? null],
  );
  for (let start = 0; start < charges.length; start += BATCH) {
    const rows: object[] = [];
    for (const charge of charges.slice(start, start + BATCH)) {
      const cost = await estimate(services, vehicleId, prices, {
        ...charge,
        started_at: toMicros(charge.started_at),
      });
      rows.push({ id: charge.id, digest: charge.digest, ...cost });
    }
    // A row that the timeline has rewritten meanwhile already has its cost.
    await db.query(
      `update charges c set cost = n.cost, currency = n.currency, cost_source = n.cost_source
       from json_to_recordset($2) n (id int, digest text, cost float8, currency text, cost_source text)
       where c.vehicle_id = $1 and c.id = n.id and c.digest = n.digest
         and (c.cost, c.currency, c.cost_source) is distinct from (n.cost, n.currency, n.cost_source)`,
      [vehicleId, JSON.stringify(rows)],
    );
  }
  if (chargeIds) return;
  await db.query(
    `insert into cost_progress (vehicle_id, priced_with) select id, $2 from vehicles where id = $1
     on conflict (vehicle_id) do update set priced_with = excluded.priced_with`,
    [vehicleId, digest],
  );
}
