import { AsyncLocalStorage } from 'node:async_hooks';
import { createPrivateKey, generateKeyPairSync, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { axios } from 'acme-client';
import { z } from 'zod';
import { type Certificate, createSigningRequest } from '../../platform/certificates.js';
import type { Config } from '../../platform/config/index.js';
import type { KeyPair } from '../../platform/secrets/index.js';
import type { Step } from './schema.js';

const DEADLINE_MS = 180_000;
const REQUEST_TIMEOUT_MS = 30_000;
const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 5000;

const ProblemDocument = z.object({ type: z.string().default(''), detail: z.string().default('') });

/** The authority's no, as RFC 8555 words it. */
export class Refusal extends Error {
  /** Without its `urn:ietf:params:acme:error:`. */
  readonly type: string;

  constructor(
    document: unknown,
    readonly retryAfter?: string,
  ) {
    const { type = '', detail = '' } = ProblemDocument.safeParse(document).data ?? {};
    super(detail || 'It gave no reason.');
    this.type = type.slice(type.lastIndexOf(':') + 1);
  }
}

/** The authority did not find the challenge's answer at the domain. */
export class FailedValidation extends Refusal {}

type Adapter = Extract<typeof axios.defaults.adapter, (...args: never[]) => unknown>;

/** The library has one HTTP client for the whole process. */
const exchange = new AsyncLocalStorage<{ ca: string | undefined; signal: AbortSignal }>();

/** The library's own transport drops a problem's type, and sleeps through a Retry-After of any length. */
const send: Adapter = async (config) => {
  const options = { ...exchange.getStore(), method: config.method, headers: config.headers.toJSON(true) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = request(String(config.url), { ...options, timeout: REQUEST_TIMEOUT_MS } as object, resolve);
    sent.on('timeout', () => sent.destroy(new Error('No answer came in time.')));
    sent.on('error', reject).end(config.data);
  });
  const { statusCode: status = 0, statusMessage: statusText = '', headers } = response;
  const data = await text(response);
  if (status >= 400) {
    const hasDocument = data && headers['content-type']?.includes('json');
    const bare = { type: status === 429 ? 'rateLimited' : '', detail: `HTTP ${status} ${statusText}` };
    const refusal = new Refusal(hasDocument ? JSON.parse(data) : bare, headers['retry-after']);
    // The library answers this one by sending the request again.
    if (refusal.type !== 'badNonce') throw refusal;
  }
  return { status, statusText, headers, data, config };
};

/** In real time, since the authority knows no other. */
async function settled<Item extends { status: string }>(
  read: () => Promise<Item>,
  signal: AbortSignal,
): Promise<Item> {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(wait * 2, SLOWEST_POLL_MS)) {
    await delay(wait, undefined, { signal });
    const item = await read();
    if (item.status !== 'pending' && item.status !== 'processing') return item;
  }
}

export function createAccountKey(): KeyPair {
  const { publicKey, privateKey } = generateKeyPairSync('ec', {
    namedCurve: 'prime256v1',
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  return { publicPart: publicKey, privatePart: privateKey };
}

interface Ordering {
  domain: string;
  accountKey: string;
  stopping: AbortSignal;
  /** The key authorization must be on offer when this resolves. */
  reach(step: Step, keyAuthorization?: string): Promise<void>;
}

/** One order, proved by `http-01`. It looks nothing up itself: only the authority's view of the domain counts. */
export async function orderCertificate(config: Config, ordering: Ordering): Promise<Certificate> {
  const { domain, accountKey, stopping, reach } = ordering;
  const { ACME_DIRECTORY_URL: directoryUrl, ACME_CA_FILE, ACME_EMAIL } = config;
  const ca = ACME_CA_FILE && (await readFile(ACME_CA_FILE, 'utf8'));
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(DEADLINE_MS)]);
  const acme = await import('acme-client');
  acme.axios.defaults.adapter = send;
  const client = new acme.Client({ directoryUrl, accountKey });

  return exchange.run({ ca, signal }, async () => {
    const contact = ACME_EMAIL ? [`mailto:${ACME_EMAIL}`] : [];
    await client.createAccount({ termsOfServiceAgreed: true, contact });
    const order = await client.createOrder({ identifiers: [{ type: 'dns', value: domain }] });

    const [authorization] = await client.getAuthorizations(order);
    if (authorization?.status === 'pending') {
      const challenge = authorization.challenges.find(({ type }) => type === 'http-01');
      if (!challenge) throw new Refusal({ detail: 'It offers no check over HTTP.' });
      await reach('validating', await client.getChallengeKeyAuthorization(challenge));
      await client.completeChallenge(challenge);
    }
    const checked = await settled(() => client.getOrder(order), signal);
    if (checked.status === 'invalid') {
      const challenges = (await client.getAuthorizations(order)).flatMap((one) => one.challenges);
      throw new FailedValidation(challenges.find(({ error }) => error)?.error ?? checked.error);
    }

    await reach('issuing');
    const { key, csr } = await createSigningRequest(domain);
    await client.finalizeOrder(order, csr);
    const issued = await settled(() => client.getOrder(order), signal);
    if (issued.status !== 'valid') throw new Refusal(issued.error);
    const cert = await client.getCertificate(issued);
    const leaf = new X509Certificate(cert);
    if (!leaf.checkHost(domain) || !leaf.checkPrivateKey(createPrivateKey(key)))
      throw new Error('The certificate is not the one that was ordered.');
    return { key, cert };
  });
}
