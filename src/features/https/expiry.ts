import { Gauge } from 'prom-client';
import { DAY, formatTimestamp, type Micros, SECOND } from '../../domain/time.js';
import { Keyring } from '../../platform/secrets/index.js';
import { readCertificate } from './certificate.js';
import type { Needs } from './needs.js';
import { servedDomain } from './settings.js';

/** Tells of the certificate's end. It is no check of `/readyz`, which would take a working server out of service. */
export function watchExpiry({ config, db, clock, log, metrics }: Needs): () => Promise<void> {
  const expiry = new Gauge({
    name: 'voltrail_https_certificate_expiry_timestamp_seconds',
    help: 'When the certificate of built-in HTTPS expires',
    labelNames: ['domain'],
    registers: [metrics],
  });
  let quietUntil: Micros = 0;
  return async () => {
    const domain = servedDomain(config);
    const certificate = domain && (await readCertificate(new Keyring(config, db), domain));
    expiry.reset();
    if (!certificate) return;
    expiry.set({ domain }, certificate.expiresAt / SECOND);
    if (clock.now() < Math.max(certificate.warnsAt, quietUntil)) return;
    quietUntil = clock.now() + DAY;
    const expires_at = formatTimestamp(certificate.expiresAt);
    log.warn({ domain, expires_at }, 'The certificate for HTTPS is running out. Set-up says why.');
  };
}
