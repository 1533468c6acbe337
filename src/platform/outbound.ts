import { lookup } from 'node:dns';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { AppError, codeOf, defineError } from '../domain/errors.js';

const refused = defineError('OUTBOUND_REFUSED', 400, 'The server may not call this URL.');
const failed = defineError('OUTBOUND_FAILED', 502, 'Another service gave no usable answer.');

export interface OutboundOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For admins and open mode. Link-local addresses stay out of reach. */
  allowPrivate?: boolean;
  /** For the whole exchange, with its redirects and the reply's body. */
  timeoutMs?: number;
  maxBytes?: number;
  /** A redirect that would turn the request into a GET, and so lose its body, is the reply. */
  keepsMethod?: boolean;
  /** Any redirect is the reply. */
  staysPut?: boolean;
  signal?: AbortSignal | undefined;
}

export interface OutboundReply {
  status: number;
  ok: boolean;
  headers: IncomingHttpHeaders;
  text: string;
}

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PRIVATE_RANGES = new Set(['private', 'loopback', 'uniqueLocal', 'carrierGradeNat']);
/** Cloud metadata services that lie outside the link-local ranges. */
const METADATA = new Set(['100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254']);

export function classifyAddress(address: string): 'public' | 'private' | 'forbidden' {
  if (!isIP(address)) return 'forbidden';
  const parsed = ipaddr.process(address);
  if (METADATA.has(parsed.toString())) return 'forbidden';
  if (PRIVATE_RANGES.has(parsed.range())) return 'private';
  // Outside 2000::/3, an IPv6 address may be an IPv4 address in another form.
  const global = parsed instanceof ipaddr.IPv4 || parsed.match(ipaddr.IPv6.parseCIDR('2000::/3'));
  return global && parsed.range() === 'unicast' ? 'public' : 'forbidden';
}

function refusalOf(address: string, host: string, allowPrivate: boolean): AppError | null {
  const kind = classifyAddress(address);
  if (kind === 'forbidden') return refused(`${host} is a link-local or reserved address.`);
  if (kind === 'private' && !allowPrivate)
    return refused(`${host} is a private address, which only an admin may use.`);
  return null;
}

/** Checks what can be known without a connection, so it also suits a URL that is being saved. */
export function checkOutboundUrl(text: string | URL, allowPrivate = false, base?: URL): URL {
  if (!URL.canParse(String(text), base?.href)) throw refused('The URL is malformed.');
  const url = new URL(text, base);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw refused('The URL must be http or https.');
  checkOutboundHost(url.hostname, allowPrivate);
  return url;
}

/** The agent's one switch for private addresses admits link-local ones too, so names pass through this. */
function checkedLookup(allowPrivate: boolean): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      if (error) return done(error, '');
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const refusal = addresses.map((address) => refusalOf(address, host, allowPrivate)).find(Boolean);
      done(refusal ?? null, found, family);
    });
}

function send(url: URL, options: OutboundOptions, signal: AbortSignal): Promise<IncomingMessage> {
  const { method = 'GET', headers, body, allowPrivate = false } = options;
  const secure = url.protocol === 'https:';
  const Agent = secure ? RequestFilteringHttpsAgent : RequestFilteringHttpAgent;
  const agent = new Agent({ allowPrivateIPAddress: allowPrivate });
  return new Promise((resolve, reject) => {
    (secure ? https : http)
      .request(url, { method, headers, agent, signal, lookup: checkedLookup(allowPrivate) }, resolve)
      .on('error', reject)
      .on('close', () => reject(failed(`${url.host} closed the connection without a reply.`)))
      .end(body);
  });
}

async function readCapped(reply: IncomingMessage, host: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw failed(`The reply from ${host} is over ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function afterRedirect(options: OutboundOptions, status: number, sameOrigin: boolean): OutboundOptions {
  const { body, headers = {}, ...rest } = options;
  const keepsBody = status >= 307 && body !== undefined;
  // Any header may be a credential, so another origin gets only the body's type.
  const kept = Object.entries(headers).filter(([name]) =>
    /^content-(type|length)$/i.test(name) ? keepsBody : sameOrigin,
  );
  return {
    ...rest,
    headers: Object.fromEntries(kept),
    ...(keepsBody && { body }),
    ...(status < 307 && { method: 'GET' }),
  };
}

/** Calls a URL that a user supplied. Any status is a reply. Errors name the host, never the path or query. */
export async function outbound(target: string | URL, options: OutboundOptions = {}): Promise<OutboundReply> {
  const { allowPrivate = false, timeoutMs = 10_000, maxBytes = 1_000_000 } = options;
  let url = checkOutboundUrl(target, allowPrivate);
  let request = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([deadline, options.signal]) : deadline;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await send(url, request, signal);
      const { statusCode: status = 0, headers } = reply;
      const stays = options.staysPut || (options.keepsMethod && status < 307);
      if (!REDIRECTS.has(status) || !headers.location || stays) {
        const text = await readCapped(reply, url.host, maxBytes);
        signal.throwIfAborted();
        return { status, ok: status >= 200 && status < 300, headers, text };
      }
      reply.destroy();
      const next = checkOutboundUrl(headers.location, allowPrivate, url);
      request = afterRedirect(request, status, next.origin === url.origin);
      url = next;
    }
    throw failed(`${url.host} redirected more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    if (error instanceof AppError) throw error;
    if (deadline.aborted) throw failed(`${url.host} did not answer within ${timeoutMs} ms.`);
    // The cause is left out: it may quote the URL.
    throw failed(`The request to ${url.host} failed (${codeOf(error) ?? 'unknown cause'}).`);
  }
}

/** As `checkOutboundUrl`, for the host of another protocol. */
export function checkOutboundHost(host: string, allowPrivate: boolean): void {
  const address = host.replace(/^\[|\]$/g, '');
  const refusal = isIP(address) ? refusalOf(address, host, allowPrivate) : null;
  if (refusal) throw refusal;
}

/** The addresses of a host, all checked. Connect to these and not to the name, whose answer may change. */
export function resolveOutboundHost(host: string, allowPrivate: boolean): Promise<string[]> {
  return new Promise((resolve, reject) =>
    checkedLookup(allowPrivate)(host, { all: true }, (error, found) => {
      if (error) reject(error);
      else resolve(typeof found === 'string' ? [found] : found.map(({ address }) => address));
    }),
  );
}
