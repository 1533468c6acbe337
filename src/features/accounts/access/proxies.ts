import { BlockList, isIP } from 'node:net';
import type { RequestInfo } from '../../../platform/procedure/index.js';

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}

/** Without the port that some proxies add, and without the IPv6 wrapping of a dual-stack socket. */
function bare(address: string): string {
  return address
    .trim()
    .replace(/^\[(.*)\](:\d+)?$/, '$1')
    .replace(/^(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)(:\d+)?$/i, '$1');
}

const MOST_REMEMBERED = 1000;

export class TrustedProxies {
  private readonly networks = new BlockList();
  // A look into the list costs more than the rest of the gate.
  private readonly verdicts = new Map<string, boolean>();

  constructor(entries: string[]) {
    for (const entry of entries) {
      const [address = '', prefix] = entry.split('/');
      if (prefix === undefined) this.networks.addAddress(address, familyOf(address));
      else this.networks.addSubnet(address, Number(prefix), familyOf(address));
    }
  }

  has(address: string): boolean {
    let verdict = this.verdicts.get(address);
    if (verdict === undefined) {
      const peer = bare(address);
      verdict = isIP(peer) !== 0 && this.networks.check(peer, familyOf(peer));
      if (this.verdicts.size >= MOST_REMEMBERED) this.verdicts.clear();
      this.verdicts.set(address, verdict);
    }
    return verdict;
  }

  /** None stands before built-in HTTPS, where Docker or a TCP balancer gives strangers a trusted address. */
  sent({ encrypted, remoteAddress }: RequestInfo): boolean {
    return !encrypted && this.has(remoteAddress);
  }

  /** Of several proxies, the first names the scheme that the browser used. */
  cameByHttps(request: RequestInfo): boolean {
    const { encrypted, headers } = request;
    return encrypted || (this.sent(request) && /^\s*https\b/i.test(String(headers['x-forwarded-proto'])));
  }

  /** The nearest hop that is no trusted proxy. What stands before it in X-Forwarded-For is the client's own word. */
  clientAddress(request: RequestInfo): string {
    let address = bare(request.remoteAddress);
    const forwarded = request.headers['x-forwarded-for'];
    if (forwarded === undefined || !this.sent(request)) return address;
    for (const hop of String(forwarded).split(',').map(bare).reverse()) {
      if (!isIP(hop) || !this.has(address)) break;
      address = hop;
    }
    return address;
  }
}
