import { z } from 'zod';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import type { TotpNeeds } from './attempts.js';
import { enrol, regenerateBackupCodes, removeEnrolment, statusOf, verifyEnrolment } from './enrolment.js';
import { BackupCodes, CodeInput, SudoToken, TotpSecret, TotpStatus } from './schema.js';
import { issueSudoToken } from './sudo.js';

const procedure = procedureWith({ tag: 'Auth', needsIdentity: true, credential: true });
const changing = { access: can.manageAccount('write'), errors: [409] };
const NoInput = z.object({});

export const totpRouter = (needs: TotpNeeds): Procedures => ({
  status: procedure({
    summary: 'Get the state of your TOTP enrolment',
    route: 'GET /auth/totp',
    access: can.manageAccount('read'),
  })
    .input(NoInput)
    .output(TotpStatus)
    .query(({ ctx }) => statusOf(needs.db, ctx.caller.userId)),

  enroll: procedure({
    ...changing,
    summary: 'Start enrolling in TOTP',
    description: 'It takes effect once a code is verified.',
    route: 'POST /auth/totp/enroll',
  })
    .input(NoInput)
    .output(TotpSecret)
    .mutation(({ ctx }) => enrol(needs, ctx.caller)),

  verify: procedure({
    ...changing,
    summary: 'Finish enrolling with a first code',
    route: 'POST /auth/totp/verify',
  })
    .input(CodeInput)
    .output(BackupCodes)
    .mutation(({ ctx, input }) => verifyEnrolment(needs, ctx.caller.userId, input.code)),

  sudo: procedure({
    ...changing,
    summary: 'Exchange a code or a backup code for a sudo token',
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
    summary: 'Remove TOTP, with its backup codes and sudo tokens',
    route: 'DELETE /auth/totp',
    destructive: true,
  })
    .input(NoInput)
    .output(Message)
    .mutation(async ({ ctx }) => {
      await removeEnrolment(needs.db, ctx.caller.userId);
      return { message: 'TOTP was removed.' };
    }),
});
