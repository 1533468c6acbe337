import { AppError, defineError } from '../../domain/errors.js';
import { setInEnvironment } from '../../platform/stored-config.js';
import { memberOf } from '../../tesla/index.js';

export const noDomain = defineError('SETUP_NEEDS_DOMAIN', 409, 'Enter your domain first.');
export const nothingSealed = defineError(
  'NOTHING_SEALED',
  409,
  'Nothing is sealed yet, so there is no key to save.',
);
export const streamingIsOff = defineError(
  'STREAMING_IS_OFF',
  409,
  'An admin has to turn on streaming for this server first.',
);
const credentialsRefused = defineError(
  'VENDOR_CREDENTIALS_REFUSED',
  400,
  "Tesla does not accept this client ID and secret. Copy both again from Tesla's developer site, and check that the application is active there.",
);

export const fixedByEnvironment = (): AppError =>
  setInEnvironment("The server's environment has fixed this value, so it cannot be changed here.");

const UNREACHABLE = "Tesla does not answer. Check the server's internet connection, and try again.";
const LOCKED =
  'This server cannot open its keys. Put your saved sealing key back in its data folder, and try again.';
const FILES = "The server cannot read or write its key. Check its data folder's permissions and free space.";

/** By code. The API's own messages name routes and settings, which mean nothing on this page. */
const WORDS: Record<string, string> = {
  VENDOR_NOT_CONFIGURED: "The Tesla application's client ID or secret is missing.",
  VENDOR_NOT_LINKED: 'Sign in with Tesla first.',
  VENDOR_LINK_EXPIRED: 'The link to your Tesla account has ended. Link it again.',
  VENDOR_UNREACHABLE: UNREACHABLE,
  VENDOR_TIMEOUT: UNREACHABLE,
  VENDOR_WRONG_REGION: 'This Tesla account is in a region that the application cannot serve.',
  VENDOR_PARTNER_NOT_REGISTERED:
    "Tesla does not know this server's application in your region yet. An admin has to finish setting it up.",
  VENDOR_MISSING_SCOPES: 'A permission is missing. Sign in with Tesla again, and tick every box.',
  VENDOR_BILLING_LIMIT:
    "Tesla has paused the application over its billing. Check the payment method and the limit at Tesla's developer site.",
  STREAM_SERVER_NOT_CONFIGURED: "The certificate for live data is not usable. The server's log says why.",
  KEY_LOCKED: LOCKED,
  PARTNER_KEY_UNAVAILABLE: LOCKED,
  PARTNER_KEY_UNUSABLE: FILES,
  SEALING_KEY_UNUSABLE: FILES,
};

function wordsFor({ code, message, details }: AppError): string | undefined {
  if (code === 'PARTNER_REGISTRATION_REFUSED')
    return /public key|download/i.test(message)
      ? "Tesla could not fetch Voltrail's key from your domain. Check that the domain opens from the internet over HTTPS, with no proxy's login in front of it."
      : "Tesla refused the domain. Check that the application's allowed origin is exactly the one shown here.";
  if (code !== 'VENDOR_ERROR') return WORDS[code];
  return /scope/.test(String(memberOf(details, 'vendor_error')))
    ? "The application lacks a permission. Tick every scope shown here at Tesla's developer site."
    : 'Tesla answered with an error. Try again in a moment.';
}

/** The same failure in an owner's words. The original's are in its `details`. */
export function plainly(error: unknown): never {
  if (!(error instanceof AppError)) throw error;
  if (
    /unauthorized_client|invalid_client|client_not_found/.test(
      String(memberOf(error.details, 'vendor_error')),
    )
  )
    throw credentialsRefused();
  const words = wordsFor(error);
  if (!words) throw error;
  // Neither Tesla's 401 nor its 404 is about the caller's own sign-in or route.
  const status = error.code === 'PARTNER_REGISTRATION_REFUSED' ? 502 : error.status;
  throw new AppError({ code: error.code, status, description: words }, words, {
    details: { cause: error.message },
  });
}
