import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { listUsers } from '../access/access.sql.js';
import { PasswordEntity, TotpEnrolmentEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { OidcIdentityEntity } from '../oidc/entities.js';
import { PasskeyEntity } from '../passkeys/entities.js';
import { forgetGuesses, passwordHolder } from './guesses.js';

// All the ways in which a user can prove who they are, taken together.

export async function anyCanSignIn(sql: Sql, userIds: number[]): Promise<boolean> {
  const em = sql.em();
  return (
    (await em.count(PasswordEntity, { user_id: userIds })) > 0 ||
    (await em.count(PasskeyEntity, { owner_id: userIds })) > 0 ||
    (await em.count(OidcIdentityEntity, { owner_id: userIds })) > 0
  );
}

export async function anAdminCanSignIn({ config }: Needs<'config'>, sql: Sql): Promise<boolean> {
  const users = await listUsers(sql, config.ADMIN_USERS);
  const adminIds = users.filter(({ role }) => role === 'admin').map(({ id }) => id);
  return anyCanSignIn(sql, adminIds);
}

export async function storePassword(
  { clock }: Needs<'clock'>,
  tx: Sql,
  user_id: number,
  hash: string,
): Promise<void> {
  const row = { user_id, hash, changed_at: formatTimestamp(clock.now()) };
  await tx.em().qb(PasswordEntity).insert(row).onConflict('user_id').merge(['hash', 'changed_at']).execute();
  await forgetGuesses(tx, passwordHolder(user_id));
}

export async function clearCredentials(tx: Sql, userId: number): Promise<void> {
  const em = tx.em();
  await em.nativeDelete(PasswordEntity, { user_id: userId });
  await em.nativeDelete(TotpEnrolmentEntity, { user_id: userId });
  await em.nativeDelete(PasskeyEntity, { owner_id: userId });
  await em.nativeDelete(OidcIdentityEntity, { owner_id: userId });
}
