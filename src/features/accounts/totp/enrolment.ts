import { formatTimestamp } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { spendCode } from './attempts.js';
import { newBackupCodes, newSecret } from './codes.js';
import { alreadyEnrolled, notEnrolled } from './errors.js';
import type { BackupCodes, TotpSecret, TotpStatus } from './schema.js';

export async function statusOf({ db }: Platform, userId: number): Promise<TotpStatus> {
  const [status] = await db.query<TotpStatus>(
    `select verified_at is not null as enrolled, verified_at is null as pending, verified_at,
       cardinality(backup_code_hashes) as backup_codes_remaining
     from totp_enrolments where user_id = $1`,
    [userId],
  );
  return status ?? { enrolled: false, pending: false, verified_at: null, backup_codes_remaining: 0 };
}

/** Replaces a pending enrolment, whose secret may never have reached the user's app. */
export async function enrol({ db, secrets }: Platform, { userId, subject }: Caller): Promise<TotpSecret> {
  const issued = newSecret(subject ?? `user ${userId}`);
  const stored = await db.query(
    `insert into totp_enrolments (user_id, secret) values ($1, $2)
     on conflict (user_id) do update set secret = excluded.secret where totp_enrolments.verified_at is null
     returning id`,
    [userId, secrets.seal(issued.secret)],
  );
  if (stored.length === 0) throw alreadyEnrolled();
  return issued;
}

export function verifyEnrolment(platform: Platform, userId: number, code: string): Promise<BackupCodes> {
  return spendCode(platform, { userId, code, expect: 'pending' }, async (tx, id) => {
    const { codes, hashes } = newBackupCodes();
    await tx.query('update totp_enrolments set verified_at = $2, backup_code_hashes = $3 where id = $1', [
      id,
      formatTimestamp(platform.clock.now()),
      hashes,
    ]);
    return { backup_codes: codes };
  });
}

export async function regenerateBackupCodes({ db }: Platform, userId: number): Promise<BackupCodes> {
  const { codes, hashes } = newBackupCodes();
  const updated = await db.query(
    'update totp_enrolments set backup_code_hashes = $2 where user_id = $1 and verified_at is not null returning id',
    [userId, hashes],
  );
  if (updated.length === 0) throw notEnrolled();
  return { backup_codes: codes };
}

export async function removeEnrolment({ db }: Platform, userId: number): Promise<void> {
  const removed = await db.query('delete from totp_enrolments where user_id = $1 returning id', [userId]);
  if (removed.length === 0) throw notEnrolled();
}
