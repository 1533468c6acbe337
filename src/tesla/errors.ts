import { AppError, defineError } from '../domain/errors.js';

export const teslaNotConfigured = defineError(
  'VENDOR_NOT_CONFIGURED',
  500,
  'Enter your Tesla developer application on the Set-up page, or set VENDOR_CLIENT_ID and VENDOR_CLIENT_SECRET.',
);
export const teslaNotLinked = defineError(
  'VENDOR_NOT_LINKED',
  401,
  'No Tesla account is linked. Link one on the Set-up page, or at /api/v1/auth/login.',
);
export const teslaLinkExpired = defineError(
  'VENDOR_LINK_EXPIRED',
  401,
  'Tesla no longer accepts the stored tokens. Link again on the Set-up page, or at /api/v1/auth/login.',
);
export const teslaSuspended = defineError(
  'VENDOR_API_SUSPENDED',
  503,
  'Calls to Tesla are suspended. An admin can resume them on the Set-up page.',
);
export const teslaRateLimited = defineError(
  'VENDOR_API_RATE_LIMITED',
  429,
  'Tesla asks for a pause in calls.',
);
export const teslaUnreachable = defineError(
  'VENDOR_UNREACHABLE',
  502,
  'Tesla or the command proxy cannot be reached.',
);
export const teslaTimeout = defineError(
  'VENDOR_TIMEOUT',
  502,
  'Tesla or the command proxy did not answer in time.',
);
export const teslaFailed = defineError(
  'VENDOR_ERROR',
  502,
  'Tesla answered with an error, or with something unreadable.',
);
export const teslaWrongRegion = defineError(
  'VENDOR_WRONG_REGION',
  502,
  'The account is in another region than VENDOR_API_BASE_URL.',
);
export const teslaNotRegistered = defineError(
  'VENDOR_PARTNER_NOT_REGISTERED',
  502,
  "The application is not registered in the account's region.",
);
export const teslaMissingScopes = defineError(
  'VENDOR_MISSING_SCOPES',
  403,
  'The Tesla account did not grant a scope that this call needs.',
);
export const teslaBillingLimit = defineError(
  'VENDOR_BILLING_LIMIT',
  502,
  'Tesla has disabled the application over its billing.',
);
export const loginRefused = defineError(
  'VENDOR_LOGIN_FAILED',
  400,
  'The Tesla login did not complete. Start again at /api/v1/auth/login.',
);
export const vehicleAsleep = defineError(
  'VEHICLE_ASLEEP',
  409,
  'The vehicle is asleep or offline. Wake it first.',
);

/** Why the call to Tesla failed. Anything but an expected failure is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof AppError) return error.message;
  throw error;
}
