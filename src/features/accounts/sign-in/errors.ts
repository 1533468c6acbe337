import { defineError } from '../../../domain/errors.js';

export const signInOff = defineError(
  'SIGN_IN_OFF',
  501,
  "This server leaves sign-in to a login proxy. AUTH_MODE=login turns on Voltrail's own.",
);
export const signInOn = defineError('SIGN_IN_ALREADY_ON', 409, 'This server already asks people to sign in.');
export const wrongCredentials = defineError('WRONG_CREDENTIALS', 401, 'The name or the password is wrong.');
export const wrongPassword = defineError('WRONG_PASSWORD', 403, 'The current password is wrong.');
export const codeRequired = defineError('TOTP_REQUIRED', 401, 'Enter the code from your authenticator app.');
export const tooManyGuesses = defineError(
  'TOO_MANY_GUESSES',
  429,
  'Too many wrong guesses. Try again later.',
);
export const signInBusy = defineError(
  'SIGN_IN_BUSY',
  429,
  'Too many people are signing in at once. Try again in a moment.',
);
export const invalidLink = defineError(
  'LINK_INVALID',
  403,
  'This link is unknown, used or expired. Ask for a new one.',
);
export const nameTaken = defineError('NAME_TAKEN', 409, 'This name is taken. Choose another.');
export const otherSite = defineError(
  'CROSS_SITE_REQUEST',
  403,
  "Another site sent your browser here. Start from Voltrail's own pages.",
);
