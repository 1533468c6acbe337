import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Caller, RequestInfo } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { SudoTokenEntity, TotpEnrolmentEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { spendCode, type TotpNeeds } from './attempts.js';
import { invalidSudoToken, sudoRequired } from './errors.js';
import type { SudoToken } from './schema.js';

const SUDO_SPAN = 5 * MINUTE;

export function issueSudoToken(needs: TotpNeeds, userId: number, code: string): Promise<SudoToken> {
  return spendCode(needs, { userId, code, expect: 'verified' }, async (tx, enrolment_id) => {
    const now = needs.clock.now();
    const sudo_token = newToken('vts_');
    const expires_at = formatTimestamp(now + SUDO_SPAN);
    await tx.em().nativeDelete(SudoTokenEntity, { enrolment_id, expires_at: { $lte: formatTimestamp(now) } });
    await tx.insert(SudoTokenEntity, { token_hash: hashToken(sudo_token), enrolment_id, expires_at });
    return { sudo_token, expires_at };
  });
}

export class StepUpCheck {
  constructor(private readonly needs: Needs<'db' | 'clock'>) {}

  /**
   * Throws unless the caller has no second factor or has just shown it. Both users of an impersonation count,
   * so that it is a way around neither one's second factor.
   */
  async require({ userId, impersonator }: Caller, { headers }: RequestInfo): Promise<void> {
    const em = this.needs.db.em();
    const user_id = impersonator ? [userId, impersonator.id] : [userId];
    const enrolments = await em.find(TotpEnrolmentEntity, { user_id, verified_at: { $ne: null } });
    if (enrolments.length === 0) return;
    const header = headers['x-sudo-token'];
    if (typeof header !== 'string' || header === '') throw sudoRequired();
    const expires_at = { $gt: formatTimestamp(this.needs.clock.now()) };
    const token = await em.findOne(SudoTokenEntity, { token_hash: hashToken(header), expires_at });
    if (enrolments.some(({ id }) => id !== token?.enrolment_id)) throw invalidSudoToken();
  }
}
