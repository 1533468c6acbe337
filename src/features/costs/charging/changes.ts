import type { Flow } from '../../../domain/tariffs/curve.js';
import { byStart, extent, type Span } from '../../../domain/tariffs/market.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { JobHandler } from '../../../platform/queue.sql.js';
import { VehicleEntity } from '../../../signals/index.js';
import type { PriceChange } from '../../prices/index.js';
import { StaleCostEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type PricingNeeds, pricesFor } from './prices.js';
import { repriceSpans } from './reprice.js';
import { addMissingSolar, storeSolar } from './solar.js';

// New prices and solar energy reach only the charges of their time.

type ChangeNeeds = PricingNeeds & Needs<'clock' | 'queue'>;

const JOB = 'stale-costs';
/** A pass that was under way at a change stores its older cost afterwards, so each span is priced once more. */
const SETTLING: Micros = MINUTE;
const SPANS_AT_ONCE = 200;

async function markStale(
  { clock, queue }: ChangeNeeds,
  tx: Sql,
  vehicle_id: number,
  { from, to }: Span,
  dueAt: Micros,
): Promise<void> {
  await tx.insert(StaleCostEntity, {
    vehicle_id,
    from_ts: from,
    to_ts: to,
    settles_at: clock.now() + SETTLING,
  });
  await queue.add(tx, JOB, [vehicle_id], dueAt);
}

export const staleCostsJob = (needs: ChangeNeeds): JobHandler => ({
  kind: JOB,
  concurrency: 1,
  async run(vehicle_id) {
    const { db, clock } = needs;
    const now = clock.now();
    const rows = await db
      .em()
      .find(StaleCostEntity, { vehicle_id }, { orderBy: { id: 'asc' }, limit: SPANS_AT_ONCE });
    await repriceSpans(
      needs,
      vehicle_id,
      rows.map((row) => ({ from: row.from_ts, to: row.to_ts })),
    );
    await db.em().nativeDelete(StaleCostEntity, { id: rows.map(({ id }) => id), settles_at: { $lte: now } });
    return (await db.em().findOne(StaleCostEntity, { vehicle_id }, { orderBy: { id: 'asc' } }))?.settles_at;
  },
});

/** A backup holds no jobs, so they are made again from the table. */
export async function resumeStaleCosts({ db, queue }: ChangeNeeds): Promise<void> {
  const rows = await db.em().find(StaleCostEntity, {});
  await queue.add(db, JOB, [...new Set(rows.map(({ vehicle_id }) => vehicle_id))]);
}

export async function addSolar(needs: ChangeNeeds, tx: Sql, vehicleId: number, flow: Flow): Promise<void> {
  const span = { from: Math.round(flow.from), to: Math.round(flow.to) };
  if (span.to <= span.from || !(flow.wh > 0)) return;
  await storeSolar(tx, vehicleId, { ...span, wh: flow.wh });
  await markStale(needs, tx, vehicleId, span, 0);
}

export async function restoreSolar(
  needs: PricingNeeds,
  vehicleId: number,
  flows: readonly Flow[],
): Promise<void> {
  const span = extent(flows.toSorted(byStart));
  if (!span) return;
  await addMissingSolar(needs.db, vehicleId, flows);
  await repriceSpans(needs, vehicleId, [span]);
}

export async function followFeed(
  needs: ChangeNeeds,
  { feedId, ownerId, ...span }: PriceChange,
): Promise<void> {
  const { db, clock, geofences, priceFeeds } = needs;
  // The database has taken a deleted feed from its places.
  if (!(await priceFeeds.get(feedId))) return geofences.changed(ownerId);
  for (const { id } of await db
    .em()
    .find(VehicleEntity, { $or: [{ owner_id: ownerId }, { owner_id: null }] })) {
    if (!(await pricesFor(needs, id)).feeds.has(feedId)) continue;
    await db.transaction((tx) => markStale(needs, tx, id, span, clock.now() + SETTLING));
    await repriceSpans(needs, id, [span]);
  }
}
