import type { LiveInstall } from '../../../platform/backup/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { changesSinceBackup } from '../audit/audit.sql.js';
import { recordOutsideCall } from '../audit/outside-calls.js';
import { TotpEnrolmentEntity } from '../entities.js';
import type { Needs } from '../needs.js';

/** Records the enrolments that a restore is about to leave out for want of their key. */
export async function recordLeftOut({ secrets, clock }: Needs<'secrets' | 'clock'>, tx: Sql): Promise<void> {
  for (const { user_id, secret } of await tx.em().findAll(TotpEnrolmentEntity)) {
    if (secrets.canOpen(secret)) continue;
    await recordOutsideCall(tx, clock.now(), 'totp.remove', { via: 'restore', user_id });
  }
}

/** The users who lack their enrolment only because an earlier restore left it out. */
export async function usersLeftOut(tx: Sql, live: LiveInstall): Promise<Set<number | undefined>> {
  const users = new Set<number | undefined>();
  for (const { user_id, details } of await changesSinceBackup(tx, live, [
    'totp.remove',
    'invitations.reset',
  ])) {
    const id = live.idsOf('users').get(Number(details.user_id ?? user_id));
    if (details.via === 'restore') users.add(id);
    else users.delete(id);
  }
  return users;
}
