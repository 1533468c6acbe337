import { defineError } from '../../../domain/errors.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import type { CallContext, Caller, RequestInfo } from '../../../platform/procedure/index.js';
import { missingIdentity } from '../access/errors.js';
import { USERS_LOCK } from '../access/users.js';
import { PasswordEntity, SessionEntity } from '../entities.js';
import { OidcIdentityEntity } from '../oidc/entities.js';
import { providerSettings } from '../oidc/settings.js';
import { PasskeyEntity } from '../passkeys/entities.js';
import { siteOf } from '../passkeys/site.js';

const lastWayIn = defineError(
  'LAST_WAY_IN',
  409,
  'This is your only way to sign in. Set a password or add a passkey first.',
);

/** Counts only what works: a passkey for the request's host, and a link to this issuer. */
export async function hasWayIn(
  sql: Sql,
  userId: number,
  request: RequestInfo,
  issuer: string | null,
): Promise<boolean> {
  const em = sql.em();
  const host = siteOf(request)?.host;
  return (
    (await em.count(PasswordEntity, { user_id: userId })) > 0 ||
    (host !== undefined && (await em.count(PasskeyEntity, { owner_id: userId, host })) > 0) ||
    (issuer !== null && (await em.count(OidcIdentityEntity, { owner_id: userId, issuer })) > 0)
  );
}

/** Last in a transaction that takes one away. Under the lock, two removals cannot each count on the other's. */
export async function assertWayIn(
  tx: Sql,
  { caller, request, config }: CallContext,
  issuer = providerSettings(config)?.issuer ?? null,
): Promise<void> {
  await holdLock(tx, USERS_LOCK);
  if (!(await hasWayIn(tx, caller.userId, request, issuer))) throw lastWayIn();
}

export function removeWayIn(db: Sql, ctx: CallContext, remove: (tx: Sql) => Promise<unknown>): Promise<void> {
  return db.transaction(async (tx) => {
    await holdLock(tx, USERS_LOCK);
    await remove(tx);
    await assertWayIn(tx, ctx);
  });
}

/** Takes turns with a reset, so that a device which the reset signs out leaves nothing behind. */
export function addWayIn<Result>(
  db: Sql,
  { sessionId = 0 }: Pick<Caller, 'sessionId'>,
  add: (tx: Sql) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await holdLock(tx, USERS_LOCK);
    if ((await tx.em().count(SessionEntity, { id: sessionId })) === 0) throw missingIdentity();
    return add(tx);
  });
}
