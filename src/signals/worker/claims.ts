import { MINUTE, type Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';

// A claim moves a vehicle's dirty range aside. Signals that arrive meanwhile start a new one, and the range
// of a claim that was never finished joins the next claim.

export interface Claim {
  vehicleId: number;
  /** The times of the first and last sample that are new. Null when only the clock woke the vehicle. */
  dirtyFrom: Micros | null;
  dirtyTo: Micros | null;
}

/** The lease that a process holds for as long as its claims count. */
export function presenceLease(holder: string): string {
  return `worker:${holder}`;
}

const HAS_WORK = '(dirty_from is not null or claimed_from is not null or wake_at <= $1)';

/** How long a vehicle rests after a failed pass. */
export const RETRY_PAUSE: Micros = MINUTE;
// No rest is longer than that, so a time further ahead was written before the clock was set back.
const IS_DUE = `${HAS_WORK} and (not_before <= $1 or not_before > $1 + ${RETRY_PAUSE})`;

/** `busy` are the vehicles whose passes this process has under way. */
export function claimVehicles(
  sql: Sql,
  holder: string,
  now: Micros,
  limit: number,
  busy: number[],
): Promise<Claim[]> {
  return sql.query<Claim>(
    `update vehicle_work set
       holder = $2, dirty_from = null, dirty_to = null,
       claimed_from = least(claimed_from, dirty_from), claimed_to = greatest(claimed_to, dirty_to)
     where vehicle_id = any(array(
       select vehicle_id from vehicle_work work
       where ${IS_DUE} and vehicle_id <> all($4)
         and (holder is null or holder = $2 or not exists (
           select from leases where name = 'worker:' || work.holder and expires_at > now()))
       order by not_before <= $1, not_before limit $3
       for update skip locked))
     returning vehicle_id as "vehicleId", claimed_to as "dirtyTo",
       case when claimed_from < retained_from then retained_from else claimed_from end as "dirtyFrom"`,
    [now, holder, limit, busy],
  );
}

/** False when the claim was lost or the vehicle deleted: the results must then not be written. */
export async function finishClaim(
  tx: Sql,
  holder: string,
  vehicleId: number,
  next: { now: Micros; wakeAt: Micros | null },
): Promise<boolean> {
  // The vehicle is locked before its work row, in the order that appending and deleting use.
  const rows = await tx.query(
    `update vehicle_work set holder = null, claimed_from = null, claimed_to = null, wake_at = $3, not_before = $4
     where vehicle_id = (select id from vehicles where id = $1 for key share) and holder = $2
     returning vehicle_id`,
    [vehicleId, holder, next.wakeAt, next.now],
  );
  return rows.length > 0;
}

export async function postponeClaim(
  sql: Sql,
  holder: string,
  vehicleId: number,
  until: Micros,
): Promise<void> {
  await sql.query(
    'update vehicle_work set holder = null, not_before = $3 where vehicle_id = $1 and holder = $2',
    [vehicleId, holder, until],
  );
}

/** How many vehicles wait for a pass or are in one. Null stands for every vehicle. */
export async function countWaiting(sql: Sql, now: Micros, vehicleIds: number[] | null): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `select count(*) from vehicle_work
     where ${IS_DUE} and ($2::int[] is null or vehicle_id = any($2))`,
    [now, vehicleIds],
  );
  return row?.count ?? 0;
}

/** Has the history of these vehicles computed again between two times. Null stands for every vehicle. */
export async function markDirty(
  sql: Sql,
  vehicleIds: number[] | null,
  from: Micros = 0,
  to: Micros = Number.MAX_SAFE_INTEGER,
): Promise<void> {
  await sql.query(
    `update vehicle_work set dirty_from = least(dirty_from, $2), dirty_to = greatest(dirty_to, $3)
     where $1::int[] is null or vehicle_id = any($1)`,
    [vehicleIds, from, to],
  );
}
