import { X509Certificate } from 'node:crypto';
import { DAY, MILLISECOND, type Micros } from '../../domain/time.js';
import { type Certificate, expiryOf } from '../../platform/certificates.js';
import type { Keyring } from '../../platform/secrets/index.js';

export const CERTIFICATE = 'https-certificate';
export const ACCOUNT_KEY = 'https-account';

const SHORT_LIVED: Micros = 10 * DAY;

export interface Validity {
  lifetime: Micros;
  renewsAt: Micros;
  /** Half of the time for renewing has gone by. */
  warnsAt: Micros;
  expiresAt: Micros;
}

export interface KeptCertificate extends Validity {
  /** Null when its key is locked. */
  pair: Certificate | null;
}

/** Renewal starts with a third of the lifetime left, and with half of a short one, as Let's Encrypt advises. */
export function validityOf(from: Micros, expiresAt: Micros): Validity {
  const lifetime = expiresAt - from;
  const margin = Math.floor(lifetime / (lifetime < SHORT_LIVED ? 2 : 3));
  return { lifetime, renewsAt: expiresAt - margin, warnsAt: expiresAt - Math.floor(margin / 2), expiresAt };
}

/** One that was issued for another domain counts as none. */
export async function readCertificate(keyring: Keyring, domain: string): Promise<KeptCertificate | null> {
  const kept = await keyring.read(CERTIFICATE);
  if (!kept) return null;
  const leaf = new X509Certificate(kept.publicPart);
  if (!leaf.checkHost(domain)) return null;
  return {
    ...validityOf(Date.parse(leaf.validFrom) * MILLISECOND, expiryOf(leaf)),
    pair: kept.privatePart === null ? null : { cert: kept.publicPart, key: kept.privatePart },
  };
}
