import { LockMode } from '@mikro-orm/postgresql';
import { AppError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, SECOND, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { hashToken } from '../../../platform/tokens.js';
import { TotpEnrolmentEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { isTimedCode, stepOf } from './codes.js';
import { alreadyEnrolled, invalidCode, locked, notEnrolled, usedCode } from './errors.js';

const FAILURES_BEFORE_LOCK = 5;
const LOCK_SPAN = 15 * MINUTE;

export type TotpNeeds = Needs<'db' | 'clock' | 'secrets'>;
type Enrolment = RowOf<typeof TotpEnrolmentEntity>;

interface Attempt {
  userId: number;
  code: string;
  expect: 'pending' | 'verified';
  /** For a caller with a limit of its own, whose wrong codes must not lock the user's signed-in devices. */
  limitedElsewhere?: boolean;
}

/**
 * Uses up a code, and runs `onAccepted` in the same transaction. The enrolment's row lock makes a user's
 * attempts take turns on all replicas, so a burst gets no more guesses than a sequence.
 */
export async function spendCode<Result>(
  { db, clock, secrets }: TotpNeeds,
  { userId, code, expect, limitedElsewhere }: Attempt,
  onAccepted: (tx: Sql, enrolmentId: number) => Promise<Result>,
): Promise<Result> {
  const outcome = await db.transaction<AppError | Result>(async (tx) => {
    const em = tx.em();
    const enrolment = await em.findOne(
      TotpEnrolmentEntity,
      { user_id: userId },
      { lockMode: LockMode.PESSIMISTIC_WRITE },
    );
    if (!enrolment || (expect === 'verified' && !enrolment.verified_at)) throw notEnrolled();
    if (expect === 'pending' && enrolment.verified_at) throw alreadyEnrolled();
    const now = clock.now();
    const wait = enrolment.locked_until ? toMicros(enrolment.locked_until) - now : 0;
    if (wait > 0 && !limitedElsewhere)
      throw locked(undefined, { retryAfterSeconds: Math.ceil(wait / SECOND) });

    const refusal = isTimedCode(code)
      ? spendStep(enrolment, stepOf(code, secrets.open(enrolment.secret), now))
      : spendBackupCode(enrolment, hashToken(code));
    if (!limitedElsewhere) {
      // Only a right code resets the count, so after the first lock each wrong code locks again.
      enrolment.failures = refusal ? enrolment.failures + 1 : 0;
      enrolment.locked_until =
        enrolment.failures >= FAILURES_BEFORE_LOCK ? formatTimestamp(now + LOCK_SPAN) : null;
    }
    await em.flush();
    // Returned, because throwing would roll the count back.
    return refusal ?? onAccepted(tx, enrolment.id);
  });
  if (outcome instanceof AppError) throw outcome;
  return outcome;
}

function spendStep(enrolment: Enrolment, step: number | null): AppError | null {
  if (step === null) return invalidCode();
  if (enrolment.last_step !== null && enrolment.last_step >= step) return usedCode();
  enrolment.last_step = step;
  return null;
}

function spendBackupCode(enrolment: Enrolment, hash: string): AppError | null {
  const hashes = enrolment.backup_code_hashes;
  if (!hashes.includes(hash)) return invalidCode('The backup code is wrong or was already used.');
  enrolment.backup_code_hashes = hashes.filter((other) => other !== hash);
  return null;
}
