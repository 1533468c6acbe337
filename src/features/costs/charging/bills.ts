import { z } from 'zod';
import { toCents } from '../../../domain/tariffs/cost.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import { DAY, formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { memberOf, responseOf, teslaFailed } from '../../../tesla/index.js';
import type { CallOptions } from '../../connection/index.js';
import type { CostServices } from './estimate.js';
import { reprice } from './reprice.js';

const MAX_PAGES = 500;
/** How long after a charge its bill may still appear or change. */
const BILLING_DELAY: Micros = 7 * DAY;

const Time = z.iso.datetime({ offset: true });
const Entry = z.object({
  sessionId: z.union([z.number(), z.string().regex(/^[\w-]{1,100}$/)]).transform(String),
  chargeStartDateTime: Time,
  chargeStopDateTime: Time,
  fees: z.array(z.object({ currencyCode: Currency, totalDue: z.number() })),
});

interface Bill {
  session: string;
  started_at: string;
  ended_at: string;
  amount: number;
  currency: string;
}

function toBill(entry: unknown): Bill[] {
  const { data } = Entry.safeParse(entry);
  const currency = data?.fees[0]?.currencyCode;
  if (!data || !currency || data.fees.some((fee) => fee.currencyCode !== currency)) return [];
  const amount = toCents(data.fees.reduce((sum, fee) => sum + fee.totalDue, 0));
  return [
    {
      session: data.sessionId,
      started_at: data.chargeStartDateTime,
      ended_at: data.chargeStopDateTime,
      amount,
      currency,
    },
  ];
}

async function download(
  { db, tesla }: Services,
  vehicleId: number,
  since: Micros | null,
  options: CallOptions,
): Promise<Bill[]> {
  const [{ vin }] = (await db.query('select vin from vehicles where id = $1', [vehicleId])) as [
    { vin: string },
  ];
  const query = new URLSearchParams({
    vin,
    pageSize: '50',
    ...(since !== null && { startTime: formatTimestamp(since) }),
  });
  const entries = new Map<unknown, unknown>();
  for (let page = 1; page <= MAX_PAGES; page++) {
    const path = `/dx/charging/history?${query}&pageNo=${page}`;
    const reply = await tesla.forVehicle(vehicleId, { ...options, method: 'GET', path });
    // This reply has no `response` wrapper, but a refusal reads like any other.
    const data = reply.status === 200 ? memberOf(reply.body, 'data') : responseOf(reply);
    if (!Array.isArray(data)) throw teslaFailed("Tesla's answer is not a charging history.");
    const known = entries.size;
    for (const entry of data) entries.set(memberOf(entry, 'sessionId'), entry);
    if (entries.size === known) return [...entries.values()].flatMap(toBill);
  }
  throw teslaFailed(`Tesla's charging history did not end within ${MAX_PAGES} pages.`);
}

/** Gives each bill to the one charge that it overlaps most. Returns how many charges have a bill. */
export async function assignBills(services: CostServices, vehicleId: number): Promise<number> {
  const [{ matched, freed }] = (await services.db.query(
    `with sums as (
       select best.id, round(sum(b.amount)::numeric, 2)::float8 as amount, min(b.currency) as currency
       from billed_charges b, lateral (
         select id from (
           select id, started_at, ended_at from charges
           where vehicle_id = $1 and started_at < b.ended_at order by started_at desc limit 20
         ) near where ended_at > b.started_at
         order by least(ended_at, b.ended_at) - greatest(started_at, b.started_at) desc, id limit 1
       ) best
       where b.vehicle_id = $1 group by best.id having count(distinct b.currency) = 1
     ), given as (
       update charges c set billed_cost = s.amount, billed_currency = s.currency from sums s
       where c.vehicle_id = $1 and c.id = s.id
         and (c.billed_cost, c.billed_currency) is distinct from (s.amount, s.currency)
     ), freed as (
       update charges set billed_cost = null, billed_currency = null
       where vehicle_id = $1 and billed_cost is not null and id not in (select id from sums) returning id
     )
     select (select count(*)::int from sums) as matched, array(select id from freed) as freed`,
    [vehicleId],
  )) as [{ matched: number; freed: number[] }];
  if (freed.length > 0) await reprice(services, vehicleId, freed);
  return matched;
}

export async function fetchBills(
  services: Services,
  vehicleId: number,
  since: Micros | null,
  options: CallOptions,
): Promise<{ fetched: number; matched: number }> {
  const { db, clock } = services;
  const bills = await download(services, vehicleId, since, options);
  await db.query(
    `insert into billed_charges (vehicle_id, session, started_at, ended_at, amount, currency)
     select distinct on (session) $1::int, session, started_at, ended_at, amount, currency
     from json_populate_recordset(null::billed_charges, $2)
     on conflict (vehicle_id, session) do update set started_at = excluded.started_at,
       ended_at = excluded.ended_at, amount = excluded.amount, currency = excluded.currency`,
    [vehicleId, JSON.stringify(bills)],
  );
  await db.query(
    `insert into cost_progress (vehicle_id, bills_fetched_at) values ($1, $2)
     on conflict (vehicle_id) do update set bills_fetched_at = excluded.bills_fetched_at`,
    [vehicleId, formatTimestamp(clock.now())],
  );
  return { fetched: bills.length, matched: await assignBills(services, vehicleId) };
}

/** Asks only about cars with a charge whose bill may be new. One car's failure does not stop the others. */
export async function fetchDueBills(services: Services, stopping: AbortSignal): Promise<void> {
  const { db, tesla, settings, log } = services;
  if ((await settings.install()).suspended) return;
  for (const { vehicleId } of await tesla.linkedVehicles()) {
    if (stopping.aborted) return;
    const [progress] = await db.query<{ at: string | null }>(
      'select bills_fetched_at as at from cost_progress where vehicle_id = $1',
      [vehicleId],
    );
    const since = progress?.at ? toMicros(progress.at) - BILLING_DELAY : null;
    const due = await db.query(
      `select 1 from charges where vehicle_id = $1 and started_at >= $2
       and ended_at is not null and charger_type is distinct from 'ac' limit 1`,
      [vehicleId, formatTimestamp(since ?? 0)],
    );
    if (due.length === 0) continue;
    await fetchBills(services, vehicleId, since, { background: true }).catch((error) =>
      log.warn({ err: error, vehicleId }, 'The charging history was not fetched'),
    );
  }
}
