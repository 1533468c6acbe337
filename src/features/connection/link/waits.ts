import { AppError } from '../../../domain/errors.js';
import { formatTimestamp, SECOND, toMicros } from '../../../domain/time.js';
import { rateLimitedFor } from '../../../tesla/index.js';
import { WaitEntity } from '../entities.js';
import type { Needs } from '../needs.js';

/**
 * Refuses while the scope is paused, and pauses it when the work ends in a 429. Tesla's pauses can last
 * hours, so they are stored, and bind every replica.
 */
export async function obeyingWaits<Result>(
  { db, clock }: Needs<'db' | 'clock'>,
  scope: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const wait = await db.em().findOne(WaitEntity, { scope });
  const left = wait ? toMicros(wait.ends_at) - clock.now() : 0;
  if (left > 0) throw rateLimitedFor(Math.ceil(left / SECOND));
  try {
    return await work();
  } catch (error) {
    if (error instanceof AppError && error.retryAfterSeconds) {
      const ends_at = formatTimestamp(clock.now() + error.retryAfterSeconds * SECOND);
      await db.em().upsert(WaitEntity, { scope, ends_at });
    }
    throw error;
  }
}
