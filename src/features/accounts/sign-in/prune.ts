import { formatTimestamp } from '../../../domain/time.js';
import { GuessEntity, SessionEntity, SignInLinkEntity } from '../entities.js';
import type { Needs } from '../needs.js';

export async function pruneSignIn({ db, clock }: Needs<'db' | 'clock'>): Promise<void> {
  const expired = { expires_at: { $lte: formatTimestamp(clock.now()) } };
  const em = db.em();
  await em.nativeDelete(SessionEntity, expired);
  await em.nativeDelete(SignInLinkEntity, expired);
  await em.nativeDelete(GuessEntity, expired);
}
