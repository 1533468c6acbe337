import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { TotpEnrolmentEntity } from '../entities.js';
import { spendCode, type TotpNeeds } from './attempts.js';
import { newBackupCodes, newSecret } from './codes.js';
import { alreadyEnrolled, notEnrolled } from './errors.js';
import type { BackupCodes, TotpSecret, TotpStatus } from './schema.js';

export async function statusOf(db: Sql, user_id: number): Promise<TotpStatus> {
  const enrolment = await db.em().findOne(TotpEnrolmentEntity, { user_id });
  return {
    enrolled: Boolean(enrolment?.verified_at),
    pending: enrolment?.verified_at === null,
    verified_at: enrolment?.verified_at ?? null,
    backup_codes_remaining: enrolment?.backup_code_hashes.length ?? 0,
  };
}

/** Replaces a pending enrolment, whose secret may never have reached the user's app. */
export async function enrol({ db, secrets }: TotpNeeds, { userId, subject }: Caller): Promise<TotpSecret> {
  const issued = newSecret(subject ?? `user ${userId}`);
  const insert = db
    .em()
    .qb(TotpEnrolmentEntity)
    .insert({ user_id: userId, secret: secrets.seal(issued.secret) });
  const { affectedRows } = await insert.onConflict('user_id').merge(['secret']).where({ verified_at: null });
  if (affectedRows === 0) throw alreadyEnrolled();
  return issued;
}

export function verifyEnrolment(needs: TotpNeeds, userId: number, code: string): Promise<BackupCodes> {
  return spendCode(needs, { userId, code, expect: 'pending' }, async (tx, id) => {
    await tx.update(TotpEnrolmentEntity, { id }, { verified_at: formatTimestamp(needs.clock.now()) });
    return regenerateBackupCodes(tx, userId);
  });
}

export async function regenerateBackupCodes(db: Sql, user_id: number): Promise<BackupCodes> {
  const { codes, hashes } = newBackupCodes();
  const verified = { user_id, verified_at: { $ne: null } };
  const [changed] = await db.update(TotpEnrolmentEntity, verified, { backup_code_hashes: hashes });
  if (!changed) throw notEnrolled();
  return { backup_codes: codes };
}

export async function removeEnrolment(db: Sql, user_id: number): Promise<void> {
  if ((await db.em().nativeDelete(TotpEnrolmentEntity, { user_id })) === 0) throw notEnrolled();
}
