import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import type { Caller, RequestInfo } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import type { StepUp } from '../access/parts.js';
import { spendCode } from './attempts.js';
import { invalidSudoToken, sudoRequired } from './errors.js';
import type { SudoToken } from './schema.js';

const SUDO_SPAN = 5 * MINUTE;

export function issueSudoToken(platform: Platform, userId: number, code: string): Promise<SudoToken> {
  return spendCode(platform, { userId, code, expect: 'verified' }, async (tx, enrolmentId) => {
    const now = platform.clock.now();
    const issued = { sudo_token: newToken('vts_'), expires_at: formatTimestamp(now + SUDO_SPAN) };
    await tx.query('delete from sudo_tokens where enrolment_id = $1 and expires_at <= $2', [
      enrolmentId,
      formatTimestamp(now),
    ]);
    await tx.query('insert into sudo_tokens (token_hash, enrolment_id, expires_at) values ($1, $2, $3)', [
      hashToken(issued.sudo_token),
      enrolmentId,
      issued.expires_at,
    ]);
    return issued;
  });
}

export class StepUpCheck implements StepUp {
  constructor(private readonly platform: Platform) {}

  /** Both users of an impersonation count, so that it is a way around neither one's second factor. */
  async require({ userId, impersonator }: Caller, { headers }: RequestInfo): Promise<void> {
    const header = headers['x-sudo-token'];
    const hash = typeof header === 'string' && header !== '' ? hashToken(header) : null;
    const unproven = await this.platform.db.query(
      `select from totp_enrolments enrolment
       where user_id = any($1) and verified_at is not null and not exists (
         select from sudo_tokens where enrolment_id = enrolment.id and token_hash = $2 and expires_at > $3)`,
      [impersonator ? [userId, impersonator.id] : [userId], hash, formatTimestamp(this.platform.clock.now())],
    );
    if (unproven.length > 0) throw hash ? invalidSudoToken() : sudoRequired();
  }
}
