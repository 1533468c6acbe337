import { defineError } from '../../../domain/errors.js';

export const alreadyEnrolled = defineError(
  'TOTP_ALREADY_ENROLLED',
  409,
  'TOTP is already enrolled. Remove it first.',
);
export const notEnrolled = defineError(
  'TOTP_NOT_ENROLLED',
  409,
  'TOTP is not enrolled. Enrol, then verify a code.',
);
export const invalidCode = defineError('TOTP_CODE_INVALID', 403, 'The code is wrong or out of date.');
export const usedCode = defineError(
  'TOTP_CODE_USED',
  403,
  'This code or a later one was used. Wait for the next.',
);
export const locked = defineError('TOTP_LOCKED', 429, 'Too many wrong codes. Try again later.');
export const sudoRequired = defineError(
  'SUDO_REQUIRED',
  403,
  'This call needs an X-Sudo-Token header. POST /auth/totp/sudo gives one for a code.',
);
export const invalidSudoToken = defineError(
  'SUDO_TOKEN_INVALID',
  403,
  "The X-Sudo-Token is unknown, expired or another user's.",
);
