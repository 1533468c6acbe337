import { AppError } from '../../../domain/errors.js';
import { formatTimestamp, SECOND, toMicros } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import { rateLimitedFor } from '../../../tesla/index.js';

/** The pauses that Tesla has asked for. They can last hours, so they are stored, and bind every replica. */
export class Waits {
  constructor(private readonly platform: Pick<Platform, 'db' | 'clock'>) {}

  /** Refuses while the scope is paused, and pauses it when the work ends in a 429. */
  async obeying<Result>(scope: string, work: () => Promise<Result>): Promise<Result> {
    const { db, clock } = this.platform;
    const [wait] = await db.query<{ ends_at: string }>('select ends_at from vendor_waits where scope = $1', [
      scope,
    ]);
    const left = wait ? toMicros(wait.ends_at) - clock.now() : 0;
    if (left > 0) throw rateLimitedFor(Math.ceil(left / SECOND));
    try {
      return await work();
    } catch (error) {
      if (error instanceof AppError && error.retryAfterSeconds)
        await db.query(
          'insert into vendor_waits (scope, ends_at) values ($1, $2) on conflict (scope) do update set ends_at = $2',
          [scope, formatTimestamp(clock.now() + error.retryAfterSeconds * SECOND)],
        );
      throw error;
    }
  }
}
