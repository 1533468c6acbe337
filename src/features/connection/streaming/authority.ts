import { X509Certificate } from 'node:crypto';
import { DAY, type Micros } from '../../../domain/time.js';
import { type Certificate, expiryOf, issueCertificate, SERVER_AUTH } from '../../../platform/certificates.js';
import { systemClock } from '../../../platform/clock.js';
import { Keyring } from '../../../platform/secrets/index.js';
import type { KeyNeeds } from '../partner/keys.js';
import { noServer } from './certificate-files.js';

// The install's private CA. Cars are given its certificate, so a new leaf needs no new configuration.
// TLS checks certificates by the real time, whatever the app's clock says.

/** Its name in the keyring. */
const AUTHORITY = 'stream-ca';
const AUTHORITY_LIFETIME: Micros = 20 * 365 * DAY;
export const LEAF_LIFETIME: Micros = 90 * DAY;

/** Null before the first start with FLEET_TELEMETRY_LISTEN. */
export async function readAuthority({ config, db }: KeyNeeds): Promise<Certificate | null> {
  const keyring = new Keyring(config, db);
  const kept = await keyring.read(AUTHORITY);
  if (!kept) return null;
  if (kept.privatePart) return { cert: kept.publicPart, key: kept.privatePart };
  // A new one in its place would cut off the replicas that can open this one.
  throw noServer(
    `The stream's certificate authority is sealed under a key that this server does not have. ${keyring.remedy} If it is lost, run "voltrail forget-secrets".`,
  );
}

/** Replaces one that a leaf would outlive. Of replicas that make the first at once, all get the same. */
export async function ensureAuthority(needs: KeyNeeds): Promise<Certificate> {
  const now = systemClock.now();
  const known = await readAuthority(needs);
  if (known && expiryOf(new X509Certificate(known.cert)) > now + LEAF_LIFETIME) return known;
  const request = { name: 'Voltrail stream CA', authority: true, now, lifetime: AUTHORITY_LIFETIME };
  const { cert, key } = await issueCertificate(request);
  const keyring = new Keyring(needs.config, needs.db);
  const pair = { publicPart: cert, privatePart: key };
  await (known ? keyring.replace(AUTHORITY, pair) : keyring.add(AUTHORITY, pair));
  return ensureAuthority(needs);
}

/** Each replica has its own, in memory alone. */
export async function issueLeaf(issuer: Certificate, host: string): Promise<Certificate> {
  const validity = { now: systemClock.now(), lifetime: LEAF_LIFETIME };
  return issueCertificate({ ...validity, name: host, hosts: [host], usages: [SERVER_AUTH], issuer });
}
