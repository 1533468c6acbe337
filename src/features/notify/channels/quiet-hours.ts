import { quietUntil } from '../../../domain/quiet-hours.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { QuietHoursEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { QuietHours, QuietHoursInput } from './schema.js';

type QuietNeeds = Needs<'db' | 'clock' | 'settings'>;

/** When the user's quiet hours end, or null outside them. */
export async function heldUntil(needs: QuietNeeds, owner_id: number, now: Micros): Promise<Micros | null> {
  const hours = await needs.db.em().findOne(QuietHoursEntity, { owner_id, enabled: true });
  return hours && quietUntil(hours, await needs.settings.timezoneOf(owner_id), now);
}

export async function quietHoursOf(needs: QuietNeeds, owner_id: number): Promise<QuietHours> {
  const hours = await needs.db.em().findOne(QuietHoursEntity, { owner_id });
  const timezone = await needs.settings.timezoneOf(owner_id);
  const until = hours?.enabled && quietUntil(hours, timezone, needs.clock.now());
  const held_until = until ? formatTimestamp(until) : null;
  return { enabled: false, start: null, end: null, ...hours, timezone, held_until };
}

export async function storeQuietHours(tx: Sql, owner_id: number, hours: QuietHoursInput): Promise<void> {
  await tx.em().upsert(QuietHoursEntity, { ...hours, owner_id });
}
