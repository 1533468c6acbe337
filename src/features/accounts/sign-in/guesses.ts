import { formatTimestamp, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import { hashToken } from '../../../platform/tokens.js';
import { GuessEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { networkOf } from '../rate-limits/network.js';
import { tooManyGuesses } from './errors.js';
import { fold } from './names.js';

const WINDOW: Micros = 15 * MINUTE;
/** Six digits fall to far fewer guesses than a password does. */
const CODE_WINDOW: Micros = 3 * HOUR;
const MOST_PER_ACCOUNT = 10;
const MOST_PER_NETWORK = 25;
const GUESSES_LOCK = 0x67756573;

interface Guesser {
  account: string;
  network: string;
  window?: Micros;
}

/** By the name as typed, so that an unknown one is limited as a known one is. */
export function stranger(name: string, address = ''): Guesser {
  return { account: hashToken(fold(name)), network: networkOf(address) };
}

/** Counted apart, so that strangers cannot keep a user from changing their password. */
export function signedInUser(userId: number): Guesser {
  return { account: `user ${userId}`, network: `user ${userId}` };
}

/** Whoever has this user's password, and guesses at their two-factor code. */
export function passwordHolder(userId: number): Guesser {
  return { account: `code ${userId}`, network: `code ${userId}`, window: CODE_WINDOW };
}

/** How long until fewer than `most` of these guesses count. */
async function waitFor(
  sql: Sql,
  whose: { account: string } | { network: string },
  most: number,
  now: Micros,
): Promise<Micros> {
  const [oldest] = await sql
    .em()
    .find(GuessEntity, whose, { orderBy: { expires_at: 'desc' }, offset: most - 1, limit: 1 });
  return oldest ? toMicros(oldest.expires_at) - now : 0;
}

/**
 * Counts a guess as wrong before it is checked, under a lock that all replicas share, so that a burst gets no
 * more guesses than a sequence. Throws a 429 over the limit. Gives the function that takes a right guess back.
 */
export async function countGuess(
  { db, clock }: Needs<'db' | 'clock'>,
  { account, network, window = WINDOW }: Guesser,
): Promise<() => Promise<void>> {
  const { id } = await db.transaction(async (tx) => {
    await holdLock(tx, GUESSES_LOCK);
    const now = clock.now();
    const wait = Math.max(
      await waitFor(tx, { account }, MOST_PER_ACCOUNT, now),
      await waitFor(tx, { network }, MOST_PER_NETWORK, now),
    );
    if (wait > 0)
      throw tooManyGuesses(`Too many wrong guesses. Try again in ${Math.ceil(wait / MINUTE)} min.`, {
        retryAfterSeconds: Math.ceil(wait / SECOND),
      });
    return tx.insert(GuessEntity, { account, network, expires_at: formatTimestamp(now + window) });
  });
  return async () => void (await db.em().nativeDelete(GuessEntity, { id }));
}

export async function forgetGuesses(sql: Sql, { account }: Guesser): Promise<void> {
  await sql.em().nativeDelete(GuessEntity, { account });
}
