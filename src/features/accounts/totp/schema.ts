import { z } from 'zod';
import { Timestamp } from '../../../platform/procedure/index.js';
import { isBackupCode, isTimedCode, normalise } from './codes.js';

export const CodeInput = z.object({
  code: z
    .string()
    .max(64)
    .overwrite(normalise)
    .refine((code) => isTimedCode(code) || isBackupCode(code), 'Expected six digits or a backup code'),
});

export const TotpStatus = z
  .object({
    enrolled: z.boolean(),
    pending: z.boolean().describe('A secret was issued and awaits its first code'),
    verified_at: Timestamp.nullable(),
    backup_codes_remaining: z.int32(),
  })
  .meta({ id: 'TotpStatus', description: 'Whether you use two-factor codes' });
export type TotpStatus = z.infer<typeof TotpStatus>;

export const TotpSecret = z
  .object({
    secret: z.string().describe('Base32'),
    otpauth_url: z.string().describe('For an authenticator app, usually as a QR code'),
  })
  .meta({ id: 'TotpSecret', description: 'The secret to enter in an authenticator app' });
export type TotpSecret = z.infer<typeof TotpSecret>;

export const BackupCodes = z
  .object({ backup_codes: z.array(z.string()).describe('Shown this once. Each works once') })
  .meta({
    id: 'BackupCodes',
    description: 'Single-use codes that stand in for a two-factor code. They are shown only once',
  });
export type BackupCodes = z.infer<typeof BackupCodes>;

export const SudoToken = z
  .object({ sudo_token: z.string().describe('Send it as `X-Sudo-Token`'), expires_at: Timestamp })
  .meta({ id: 'SudoToken', description: 'Proof of a fresh two-factor code, to send as `X-Sudo-Token`' });
export type SudoToken = z.infer<typeof SudoToken>;
