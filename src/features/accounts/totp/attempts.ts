import type { AppError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import { hashToken } from '../../../platform/tokens.js';
import { isTimedCode, stepOf } from './codes.js';
import { alreadyEnrolled, invalidCode, locked, notEnrolled, usedCode } from './errors.js';

const FAILURES_BEFORE_LOCK = 5;
const LOCK_SPAN = 15 * MINUTE;

interface Enrolment {
  id: number;
  secret: string;
  verified_at: string | null;
  locked_until: string | null;
}

interface Attempt {
  userId: number;
  code: string;
  expect: 'pending' | 'verified';
}

/**
 * Uses up a code, and runs `onAccepted` in the same transaction. The enrolment's row lock puts a user's
 * attempts in single file on all replicas, so a burst gets no more guesses than a sequence.
 */
export async function spendCode<Result>(
  platform: Platform,
  { userId, code, expect }: Attempt,
  onAccepted: (tx: Sql, enrolmentId: number) => Promise<Result>,
): Promise<Result> {
  const outcome = await platform.db.transaction<{ refusal: AppError } | { result: Result }>(async (tx) => {
    const [enrolment] = await tx.query<Enrolment>(
      'select id, secret, verified_at, locked_until from totp_enrolments where user_id = $1 for update',
      [userId],
    );
    if (!enrolment || (expect === 'verified' && !enrolment.verified_at)) throw notEnrolled();
    if (expect === 'pending' && enrolment.verified_at) throw alreadyEnrolled();
    const now = platform.clock.now();
    const wait = enrolment.locked_until ? toMicros(enrolment.locked_until) - now : 0;
    if (wait > 0) throw locked(undefined, { retryAfterSeconds: Math.ceil(wait / SECOND) });

    const refusal = isTimedCode(code)
      ? await spendStep(tx, enrolment.id, stepOf(code, platform.secrets.open(enrolment.secret), now))
      : await spendBackupCode(tx, enrolment.id, code);
    if (refusal) {
      await countFailure(tx, enrolment.id, now);
      // Returned, because throwing would roll the count back.
      return { refusal };
    }
    await tx.query('update totp_enrolments set failures = 0 where id = $1', [enrolment.id]);
    return { result: await onAccepted(tx, enrolment.id) };
  });
  if ('refusal' in outcome) throw outcome.refusal;
  return outcome.result;
}

async function spendStep(tx: Sql, id: number, step: number | null): Promise<AppError | null> {
  if (step === null) return invalidCode();
  const spent = await tx.query(
    'update totp_enrolments set last_step = $2 where id = $1 and (last_step is null or last_step < $2) returning id',
    [id, step],
  );
  return spent.length > 0 ? null : usedCode();
}

async function spendBackupCode(tx: Sql, id: number, code: string): Promise<AppError | null> {
  const spent = await tx.query(
    `update totp_enrolments set backup_code_hashes = array_remove(backup_code_hashes, $2::text)
     where id = $1 and $2::text = any(backup_code_hashes) returning id`,
    [id, hashToken(code)],
  );
  return spent.length > 0 ? null : invalidCode('The backup code is wrong or was already used.');
}

/** Only a right code resets the count, so after the first lock each wrong code locks again. */
async function countFailure(tx: Sql, id: number, now: Micros): Promise<void> {
  await tx.query(
    `update totp_enrolments
     set failures = failures + 1, locked_until = case when failures + 1 >= $2 then $3::timestamptz end
     where id = $1`,
    [id, FAILURES_BEFORE_LOCK, formatTimestamp(now + LOCK_SPAN)],
  );
}
