import { readRetryAfter } from '../../domain/backoff.js';
import { codeOf, messageOf } from '../../domain/errors.js';
import { DAY, HOUR, type Micros } from '../../domain/time.js';
import { FailedValidation, Refusal } from './acme.js';
import type { Problem } from './schema.js';
import { type Address, PORTS, type PortName } from './settings.js';

const LONGEST_RETRY_AFTER: Micros = 7 * DAY;

export const INTERRUPTED: Problem = {
  cause: 'interrupted',
  message: 'The server stopped while it was getting the certificate.',
  detail: null,
};

export const keyLocked = (remedy: string): Problem => ({
  cause: 'key_locked',
  message: 'The keys for HTTPS are sealed under a key that this server does not have.',
  detail: remedy,
});

/** Let's Encrypt starts with the address that it tried, and Go's dialler names it after "dial tcp". */
function addressIn(detail: string): string | undefined {
  const [, first, dialled] =
    /^(?:During secondary validation: )?([\da-f]*[.:][\da-f.:]+): |dial tcp \[?([\da-f.:]+?)\]?:\d+: /.exec(
      detail,
    ) ?? [];
  return first ?? dialled;
}

function adviceOn(refusal: Refusal, domain: string, httpPort: number): [Problem['cause'], string] {
  const { type, message } = refusal;
  const address = addressIn(message);
  const record = address
    ? `the DNS ${address.includes(':') ? 'AAAA' : 'A'} record of ${domain}, which says ${address},`
    : `the DNS record (A or AAAA) of ${domain}`;
  const check = `Check that ${record} is this server's public address, and that your router and firewall forward port 80 to port ${httpPort} here.`;
  if (type === 'dns' && /looking up CAA/.test(message))
    return [
      'caa',
      `The name servers of ${domain} fail when asked for its CAA record. Check them, and its DNSSEC.`,
    ];
  // Some authorities report a name that does not resolve as a failed connection.
  if (type === 'dns' || /could not resolve|no such host|NXDOMAIN/i.test(message))
    return [
      'dns',
      `${domain} has no usable DNS record. Add an A record (or AAAA, for IPv6) with this server's public address. A new record can take some minutes to be seen.`,
    ];
  switch (type) {
    case 'connection':
      return ['port_closed', `Port 80 of ${domain} cannot be reached from the internet. ${check}`];
    case 'caa':
      return [
        'caa',
        `A DNS CAA record of ${domain}, or of a domain above it, forbids this certificate authority. Add one that allows it.`,
      ];
    case 'rateLimited':
      return ['rate_limited', 'The certificate authority has had too many requests, and asks for a pause.'];
    case 'rejectedIdentifier':
    case 'unsupportedIdentifier':
      return ['domain_refused', `The certificate authority does not certify ${domain}. Use a public domain.`];
    case 'invalidContact':
    case 'unsupportedContact':
      return ['email_refused', 'The certificate authority refuses the e-mail address. Change or remove it.'];
    default:
      return refusal instanceof FailedValidation && type !== 'serverInternal'
        ? ['other_server', `Something other than Voltrail answers on port 80 of ${domain}. ${check}`]
        : ['authority', 'The certificate authority refused the order.'];
  }
}

export function explainOrder(error: unknown, domain: string, httpPort: number): Problem {
  const detail = messageOf(error).slice(0, 1000);
  if (codeOf(error) === 'SEALING_KEY_UNUSABLE') return keyLocked(detail);
  if (!(error instanceof Refusal))
    return {
      cause: 'authority',
      message: "The certificate authority gave no usable answer. Check this server's way to the internet.",
      detail,
    };
  const [cause, message] = adviceOn(error, domain, httpPort);
  return { cause, message, detail };
}

/** When the authority will hear of another order, if it has said so or must be assumed to mean it. */
export function retryAfterOf(error: unknown, now: Micros): Micros | null {
  if (!(error instanceof Refusal)) return null;
  const asked = readRetryAfter(error.retryAfter, now);
  if (asked !== null) return Math.min(asked, now + LONGEST_RETRY_AFTER);
  return error.type === 'rateLimited' ? now + HOUR : null;
}

export function explainPort(error: unknown, name: PortName, { host, port }: Address): string {
  const other = `another local port, and have your router forward port ${PORTS[name].standard} to it`;
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return `Another program on this machine uses port ${port}. Stop it, or pick ${other}.`;
    case 'EACCES':
      return `Voltrail may not open port ${port}: ports below 1024 need privileges. Pick ${other}.`;
    default:
      return `Port ${port} cannot be opened on ${host ?? 'this machine'} (${codeOf(error) ?? messageOf(error)}).`;
  }
}
