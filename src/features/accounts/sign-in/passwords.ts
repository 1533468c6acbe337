import { LockMode } from '@mikro-orm/postgresql';
import type { Sql } from '../../../platform/database/index.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import { PasswordEntity, TotpEnrolmentEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { spendCode } from '../totp/attempts.js';
import { storePassword } from './credentials.js';
import { codeRequired, wrongCredentials, wrongPassword } from './errors.js';
import { countGuess, passwordHolder, signedInUser, stranger } from './guesses.js';
import { hashPassword, matchesHash } from './hashing.js';
import { meant, namesakes } from './names.js';
import type { PasswordChange, PasswordSignIn, SignedIn } from './schema.js';
import { assertSignInOn, nameCaller, type Sessions } from './sessions.js';
import { addWayIn } from './ways-in.js';

export type PasswordNeeds = Needs<'db' | 'clock' | 'config' | 'secrets'> & { sessions: Sessions };

/** A hash takes a while, and a reset or a change may have come meanwhile. The lock makes a later one wait. */
async function isStillCurrent(tx: Sql, user_id: number, hash: string): Promise<boolean> {
  const lockMode = LockMode.PESSIMISTIC_WRITE;
  return (await tx.em().findOne(PasswordEntity, { user_id, hash }, { lockMode })) !== null;
}

export async function signInWithPassword(
  needs: PasswordNeeds,
  ctx: CallContext,
  { subject, password, code }: PasswordSignIn,
): Promise<SignedIn> {
  const { db, sessions } = needs;
  sessions.assertCanStart(ctx);
  const takeBack = await countGuess(needs, stranger(subject, sessions.proxies.clientAddress(ctx.request)));
  const candidates = await namesakes(needs, db, subject);
  // With an id that nobody has, so that an unknown name costs the same query.
  const stored = await db.em().find(PasswordEntity, { user_id: [0, ...candidates.map(({ id }) => id)] });
  const hashes = new Map(stored.map(({ user_id, hash }) => [user_id, hash]));
  const user = meant(
    candidates.filter(({ id }) => hashes.has(id)),
    subject,
  );
  const hash = user && hashes.get(user.id);
  if (user) nameCaller(ctx, user);
  if (!(await matchesHash(password, hash)) || !user || !hash) throw wrongCredentials();

  if (await db.em().count(TotpEnrolmentEntity, { user_id: user.id, verified_at: { $ne: null } })) {
    if (!code) {
      await takeBack();
      throw codeRequired();
    }
    const takeCodeBack = await countGuess(needs, passwordHolder(user.id));
    await spendCode(
      needs,
      { userId: user.id, code, expect: 'verified', limitedElsewhere: true },
      async () => {},
    );
    await takeCodeBack();
  }
  await takeBack();
  return sessions.start(ctx, user.id, 'password', async (tx) => {
    if (!(await isStillCurrent(tx, user.id, hash))) throw wrongCredentials();
  });
}

/** Signs the user's other devices out. One who has only a passkey or a provider has no password to show. */
export async function changePassword(
  needs: PasswordNeeds,
  { caller }: CallContext,
  { current_password = '', password }: PasswordChange,
): Promise<void> {
  const { db, sessions } = needs;
  const { userId, sessionId } = caller;
  assertSignInOn(needs);
  const current = await db.em().findOne(PasswordEntity, { user_id: userId });
  if (current) {
    const takeBack = await countGuess(needs, signedInUser(userId));
    if (!(await matchesHash(current_password, current.hash))) throw wrongPassword();
    await takeBack();
  }
  const hash = await hashPassword(password);
  await addWayIn(db, caller, async (tx) => {
    if (current && !(await isStillCurrent(tx, userId, current.hash))) throw wrongPassword();
    await storePassword(needs, tx, userId, hash);
    await sessions.end(tx, { owner_id: userId, id: { $ne: sessionId ?? 0 } });
  });
}
