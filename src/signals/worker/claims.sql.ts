import { MINUTE, type Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import { VehicleWorkEntity } from '../entities.js';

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

/** Rows are locked in the order that appending uses, or two statements could each wait for the other. */
const lockedInOrder = (condition: string): string =>
  `vehicle_id = any(array(select vehicle_id from vehicle_work where ${condition} order by vehicle_id for no key update))`;

/** Gives the vehicles whose results may be written: not those whose claim was lost, or that were deleted. */
export async function finishClaims(
  tx: Sql,
  holder: string,
  next: { vehicle_id: number; not_before: Micros; wake_at: Micros | null }[],
): Promise<Set<number>> {
  // A vehicle is locked before its work row, as appending and deleting do.
  const alive = 'array(select id from vehicles where id = any($2) order by id for key share)';
  const rows = await tx.query<{ vehicle_id: number }>(
    `update vehicle_work set holder = null, claimed_from = null, claimed_to = null,
       wake_at = ($3::bigint[])[array_position($2::int[], vehicle_id)],
       not_before = ($4::bigint[])[array_position($2::int[], vehicle_id)]
     where ${lockedInOrder(`vehicle_id = any(${alive}) and holder = $1`)}
     returning vehicle_id`,
    [
      holder,
      next.map(({ vehicle_id }) => vehicle_id),
      next.map(({ wake_at }) => wake_at),
      next.map(({ not_before }) => not_before),
    ],
  );
  return new Set(rows.map(({ vehicle_id }) => vehicle_id));
}

/**
 * A batch locks several vehicles' rows in no fixed order, and holds up their ingest while it waits. So it gives
 * way well before PostgreSQL would look for a deadlock, and perhaps end a user's request instead.
 */
export async function giveWayAtLocks(tx: Sql): Promise<void> {
  await tx.query("set local lock_timeout = '200ms'");
}

export async function postponeClaim(
  sql: Sql,
  holder: string,
  vehicle_id: number,
  until: Micros,
): Promise<void> {
  await sql.em().nativeUpdate(VehicleWorkEntity, { vehicle_id, holder }, { holder: null, not_before: until });
}

/** How many vehicles wait for a pass or are in one. Null stands for every vehicle. */
export async function countWaiting(sql: Sql, now: Micros, vehicleIds: number[] | null): Promise<number> {
  const { count } = await sql.queryOne<{ count: number }>(
    `select count(*) from vehicle_work
     where ${IS_DUE} and ($2::int[] is null or vehicle_id = any($2))`,
    [now, vehicleIds],
  );
  return count;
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
     where ${lockedInOrder('$1::int[] is null or vehicle_id = any($1)')}`,
    [vehicleIds, from, to],
  );
}

/** Makes the history before a time final. False while a pass, or a change that waits for one, reaches before it. */
export async function retainFrom(sql: Sql, vehicleId: number, ts: Micros): Promise<boolean> {
  const moved = await sql.query(
    `update vehicle_work set retained_from = $2
     where vehicle_id = $1 and retained_from < $2 and least(dirty_from, claimed_from, $2) = $2 returning vehicle_id`,
    [vehicleId, ts],
  );
  return moved.length > 0;
}

/** For claims that no process holds, as in a backup. */
export async function releaseClaims(tx: Sql): Promise<void> {
  await tx.query(
    `update vehicle_work set dirty_from = least(dirty_from, claimed_from), dirty_to = greatest(dirty_to, claimed_to),
       claimed_from = null, claimed_to = null, holder = null, not_before = 0`,
  );
}
