import { quietUntil } from '../../../domain/quiet-hours.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import type { QuietHours } from './schema.js';

type Stored = Omit<QuietHours, 'held_until'>;

async function read(sql: Sql, userId: number): Promise<Stored> {
  const [row] = await sql.query<Stored>(
    `select coalesce(enabled, false) as enabled, starts as start, ends as "end",
       coalesce(document ->> 'timezone', 'UTC') as timezone
     from (select $1::int as owner_id) wanted
       left join quiet_hours using (owner_id) left join user_settings using (owner_id)`,
    [userId],
  );
  return row as Stored;
}

function endOf({ enabled, start, end, timezone }: Stored, now: Micros): Micros | null {
  return enabled && start && end ? quietUntil({ start, end }, timezone, now) : null;
}

/** When the user's quiet hours end, or null outside them. */
export async function heldUntil(tx: Sql, userId: number, now: Micros): Promise<Micros | null> {
  return endOf(await read(tx, userId), now);
}

export async function quietHoursOf({ db, clock }: Services, userId: number): Promise<QuietHours> {
  const stored = await read(db, userId);
  const until = endOf(stored, clock.now());
  return { ...stored, held_until: until === null ? null : formatTimestamp(until) };
}
