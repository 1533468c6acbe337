import { isIP } from 'node:net';
import type { RequestInfo } from '../../../platform/procedure/index.js';

/** What WebAuthn calls the relying party. */
export interface Site {
  host: string;
  origins: string[];
}

/** From the Host header, which the site check has admitted. Null at an IP address, where no passkey works. */
export function siteOf({ headers }: RequestInfo): Site | null {
  if (!headers.host || !URL.canParse(`https://${headers.host}`)) return null;
  const { hostname, origin } = new URL(`https://${headers.host}`);
  if (isIP(hostname) || hostname.startsWith('[')) return null;
  const isLocal = /(^|\.)localhost$/.test(hostname);
  return { host: hostname, origins: isLocal ? [origin, new URL(`http://${headers.host}`).origin] : [origin] };
}
