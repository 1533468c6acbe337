import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { TLSSocket } from 'node:tls';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import { packagePath } from '../../platform/package.js';
import { commonName, identifyCar } from '../../tesla/stream/index.js';
import type { Refused } from './refusals.js';

const PEM = /-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----[^-]+-----END \1-----/g;
/** The alerts by which a caller turns down our certificate. */
const DISTRUST = /ALERT_(?:BAD_CERTIFICATE|UNKNOWN_CA|UNSUPPORTED_CERTIFICATE|CERTIFICATE_\w+)$/;

export interface Caller {
  vin: string;
  issuer: string;
}

/** Node passes over what it cannot read in `ca`, and would then refuse the cars without a word. */
function readAuthorities(file: string): { pem: string; name: string }[] {
  try {
    const blocks = readFileSync(file, 'utf8').match(PEM);
    if (!blocks) throw new Error('it holds no certificate in PEM');
    return blocks.map((pem) => ({ pem, name: commonName(new X509Certificate(pem).subject) }));
  } catch (error) {
    throw new OperatorError(`FLEET_TELEMETRY_CLIENT_CA_FILE, ${file}, cannot be used: ${messageOf(error)}.`);
  }
}

/** Whose certificates count as a car's: those under Tesla's authorities, and under the operator's. */
export class Trust {
  /** These and no others: offered a system's whole list, cars send no certificate. */
  readonly ca: string[];
  private readonly addedIssuers: string[];

  constructor(operatorsFile: string | undefined) {
    const added = operatorsFile === undefined ? [] : readAuthorities(operatorsFile);
    const teslas = readFileSync(packagePath('third-party/tesla/vehicle-cas.pem'), 'utf8');
    this.ca = [teslas, ...added.map(({ pem }) => pem)];
    this.addedIssuers = added.map(({ name }) => name);
  }

  /** Only the leaf counts. By another certificate of its chain, one car could pose as another. */
  identify(socket: TLSSocket): Caller | Refused {
    const leaf = socket.getPeerX509Certificate();
    if (!leaf) return { reason: 'no_certificate' };
    const names = { subject: commonName(leaf.subject), issuer: commonName(leaf.issuer) };
    if (!socket.authorized)
      return { reason: 'untrusted', detail: String(socket.authorizationError), ...names };
    const car = identifyCar(leaf, this.addedIssuers);
    if ('fault' in car) return { reason: 'not_a_car', detail: car.fault, ...names };
    return { vin: car.vin, issuer: names.issuer };
  }
}

/** Null for a caller that just hung up, as a balancer's probe does. */
export function handshakeRefusal(error: Error): Refused | null {
  const detail = codeOf(error) ?? 'unknown';
  if (detail === 'ECONNRESET') return null;
  return { reason: DISTRUST.test(detail) ? 'server_distrusted' : 'handshake_failed', detail };
}
