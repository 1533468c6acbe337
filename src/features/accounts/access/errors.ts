import { defineError } from '../../../domain/errors.js';

export const missingIdentity = defineError(
  'MISSING_IDENTITY',
  401,
  'The request names no user. Sign in, or send an API key.',
);
export const invalidIdentity = defineError(
  'INVALID_IDENTITY',
  401,
  'The identity header is repeated or too long.',
);
export const authModeOpen = defineError(
  'AUTH_MODE_OPEN',
  501,
  'This feature needs users. Turn sign-in on in set-up, or set AUTH_MODE=login, or FORWARD_AUTH_HEADER behind a login proxy.',
);
export const adminRequired = defineError('ADMIN_REQUIRED', 403, 'Only an admin may do this.');
export const readOnlyRole = defineError('READ_ONLY_ROLE', 403, 'Your role may only read.');
export const keyScopeMissing = defineError(
  'KEY_SCOPE_MISSING',
  403,
  'The API key lacks the scope for this call.',
);
export const keyVehicleLimit = defineError(
  'KEY_VEHICLE_LIMIT',
  403,
  'The API key is limited to certain vehicles, and this call goes beyond them.',
);
export const keyNotAllowed = defineError(
  'KEY_NOT_ALLOWED',
  403,
  'An API key cannot manage credentials or access. Sign in to do this.',
);
export const notWhileImpersonating = defineError(
  'IMPERSONATION_RESTRICTED',
  403,
  'Commands, credentials and grants are refused while you impersonate a user.',
);
export const accessWithdrawn = defineError(
  'ACCESS_WITHDRAWN',
  403,
  'Your access changed, so this subscription has ended. Subscribe again.',
);
export const lastAdmin = defineError('LAST_ADMIN', 409, 'The last admin cannot be removed or demoted.');
export const configuredAdmin = defineError(
  'CONFIGURED_ADMIN',
  409,
  'ADMIN_USERS names this user. Take the name out of that setting first.',
);
