import { messageOf, recordOf } from '../../kit';

/** Why no passkey can work on this page, or null when one can. */
export function passkeyObstacle(): string | null {
  if (/^[\d.]+$|^\[/.test(location.hostname))
    return 'Passkeys do not work at a numeric address like this one. Open Voltrail by its domain name over HTTPS, or as localhost.';
  if (!window.isSecureContext) return 'Passkeys do not work at this address, because it does not use HTTPS.';
  return 'PublicKeyCredential' in window ? null : 'This browser cannot use passkeys.';
}

const BROWSER_FAULTS: Record<string, string> = {
  NotAllowedError: 'No passkey was used. It was cancelled, took too long, or this device has none to offer.',
  InvalidStateError: 'This device has a passkey for your account already.',
  ConstraintError: 'This device cannot keep a passkey behind a PIN, fingerprint or face.',
  NotSupportedError: 'This device cannot use passkeys.',
  SecurityError: 'Passkeys do not work at this address.',
};

export function passkeyProblem(error: unknown): string {
  return BROWSER_FAULTS[String(recordOf(error).name)] ?? messageOf(error);
}
