import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { TotpEnrolmentEntity } from '../entities.js';
import { spendCode, type TotpNeeds } from './attempts.js';
import { newBackupCodes, newSecret } from './codes.js';
import { alreadyEnrolled, notEnrolled } from './errors.js';
import { BackupCodes, CodeInput, SudoToken, TotpSecret, TotpStatus } from './schema.js';
import { issueSudoToken } from './sudo.js';

const procedure = procedureWith({ tag: 'Auth', needsIdentity: true, credential: true });
const changing = { access: can.manageAccount('write'), errors: [409] };
const NoInput = z.object({});

async function regenerateBackupCodes(db: Sql, user_id: number): Promise<BackupCodes> {
  const { codes, hashes } = newBackupCodes();
  const verified = { user_id, verified_at: { $ne: null } };
  const [changed] = await db.update(TotpEnrolmentEntity, verified, { backup_code_hashes: hashes });
  if (!changed) throw notEnrolled();
  return { backup_codes: codes };
}

export const totpRouter = (needs: TotpNeeds): Procedures => ({
  status: procedure({
    summary: 'Tell whether your two-factor codes are on',
    route: 'GET /auth/totp',
    access: can.manageAccount('read'),
  })
    .input(NoInput)
    .output(TotpStatus)
    .query(async ({ ctx }) => {
      const enrolment = await needs.db.em().findOne(TotpEnrolmentEntity, { user_id: ctx.caller.userId });
      return {
        enrolled: Boolean(enrolment?.verified_at),
        pending: enrolment?.verified_at === null,
        verified_at: enrolment?.verified_at ?? null,
        backup_codes_remaining: enrolment?.backup_code_hashes.length ?? 0,
      };
    }),

  enroll: procedure({
    ...changing,
    summary: 'Start setting up two-factor codes',
    description: 'It takes effect once a code is verified.',
    route: 'POST /auth/totp/enroll',
  })
    .input(NoInput)
    .output(TotpSecret)
    .mutation(async ({ ctx }) => {
      const { userId, subject } = ctx.caller;
      const issued = newSecret(subject ?? `user ${userId}`);
      // A pending enrolment is replaced, since its secret may never have reached the user's app.
      const insert = needs.db
        .em()
        .qb(TotpEnrolmentEntity)
        .insert({ user_id: userId, secret: needs.secrets.seal(issued.secret) });
      const { affectedRows } = await insert
        .onConflict('user_id')
        .merge(['secret'])
        .where({ verified_at: null });
      if (affectedRows === 0) throw alreadyEnrolled();
      return issued;
    }),

  verify: procedure({
    ...changing,
    summary: 'Turn two-factor codes on with a first code',
    route: 'POST /auth/totp/verify',
  })
    .input(CodeInput)
    .output(BackupCodes)
    .mutation(({ ctx, input: { code } }) => {
      const { userId } = ctx.caller;
      return spendCode(needs, { userId, code, expect: 'pending' }, async (tx, id) => {
        await tx.update(TotpEnrolmentEntity, { id }, { verified_at: formatTimestamp(needs.clock.now()) });
        return regenerateBackupCodes(tx, userId);
      });
    }),

  sudo: procedure({
    ...changing,
    summary: 'Confirm it is you with a two-factor code',
    description: 'The token allows your destructive calls for five minutes.',
    route: 'POST /auth/totp/sudo',
  })
    .input(CodeInput)
    .output(SudoToken)
    .mutation(({ ctx, input }) => issueSudoToken(needs, ctx.caller.userId, input.code)),

  regenerateBackupCodes: procedure({
    ...changing,
    summary: 'Replace your backup codes',
    route: 'POST /auth/totp/backup-codes/regenerate',
    destructive: true,
  })
    .input(NoInput)
    .output(BackupCodes)
    .mutation(({ ctx }) => regenerateBackupCodes(needs.db, ctx.caller.userId)),

  remove: procedure({
    ...changing,
    summary: 'Turn two-factor codes off, with their backup codes',
    route: 'DELETE /auth/totp',
    destructive: true,
  })
    .input(NoInput)
    .output(Message)
    .mutation(async ({ ctx }) => {
      if ((await needs.db.em().nativeDelete(TotpEnrolmentEntity, { user_id: ctx.caller.userId })) === 0)
        throw notEnrolled();
      return { message: 'TOTP was removed.' };
    }),
});
