import { formatTimestamp, type Micros } from '../../../domain/time.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import type { Needs } from '../needs.js';
import { ChallengeEntity } from './entities.js';

/** The oldest give way. Under the default rate limit, one address needs five minutes to ask for this many. */
export const MOST_CHALLENGES = 30_000;

/** Random tokens that work once, for a short time, on any replica. Each stands for what it was issued with. */
export class Challenges<Details extends object> {
  constructor(
    private readonly needs: Needs<'db' | 'clock'>,
    private readonly purpose: string,
    private readonly lifetime: Micros,
  ) {}

  async issue(details: Details): Promise<string> {
    const { db, clock } = this.needs;
    const token = newToken('');
    const now = clock.now();
    const { id } = await db.insert(ChallengeEntity, {
      token_hash: hashToken(token),
      purpose: this.purpose,
      details,
      expires_at: formatTimestamp(now + this.lifetime),
    });
    await db.em().nativeDelete(ChallengeEntity, {
      $or: [{ expires_at: { $lte: formatTimestamp(now) } }, { id: { $lte: id - MOST_CHALLENGES } }],
    });
    return token;
  }

  /** Null for a token that is unknown, used or expired. Of concurrent calls, one gets the details. */
  async spend(token: string): Promise<Details | null> {
    const { db, clock } = this.needs;
    const row = await db.em().findOne(ChallengeEntity, {
      token_hash: hashToken(token),
      purpose: this.purpose,
      expires_at: { $gt: formatTimestamp(clock.now()) },
    });
    const spent = row && (await db.em().nativeDelete(ChallengeEntity, row.id)) > 0;
    return spent ? (row.details as Details) : null;
  }
}
