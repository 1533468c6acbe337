import { DAY } from '../../domain/time.js';
import { type Certificate, issueCertificate } from '../../platform/certificates.js';
import { systemClock } from '../../platform/clock.js';

export type { Certificate };

/** For a loopback server. TLS checks it by the real time, whatever the simulator's clock says. */
export function selfSignedCertificate(): Promise<Certificate> {
  const validity = { now: systemClock.now(), lifetime: 365 * DAY };
  return issueCertificate({
    ...validity,
    name: 'localhost',
    authority: true,
    hosts: ['localhost', '127.0.0.1'],
  });
}
