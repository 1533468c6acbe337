import { DAY, formatTimestamp } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';

export async function pruneDeliveries({ db, clock, config }: Platform): Promise<void> {
  const days = config.NOTIFICATION_RETENTION_DAYS;
  if (days === 0) return;
  await db.query(`delete from deliveries where status <> 'pending' and created_at < $1`, [
    formatTimestamp(clock.now() - days * DAY),
  ]);
}
