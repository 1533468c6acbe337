import { defineError } from '../../../domain/errors.js';

export const passkeysUnavailable = defineError(
  'PASSKEYS_UNAVAILABLE',
  409,
  'Passkeys need a host name and HTTPS, or localhost. They cannot work at this address.',
);
export const passkeyRefused = defineError(
  'PASSKEY_REFUSED',
  401,
  'This passkey does not sign you in here. It may have been removed, or the attempt took too long.',
);
export const passkeyInvalid = defineError(
  'PASSKEY_INVALID',
  400,
  'The passkey could not be checked, or the attempt took too long. Try again.',
);
export const passkeyExists = defineError('PASSKEY_EXISTS', 409, 'This passkey was added already.');
export const tooManyPasskeys = defineError(
  'TOO_MANY_PASSKEYS',
  409,
  'You have as many passkeys as an account can hold. Remove one first.',
);
