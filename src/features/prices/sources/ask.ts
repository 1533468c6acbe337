import { z } from 'zod';
import { readRetryAfter } from '../../../domain/backoff.js';
import { defineError } from '../../../domain/errors.js';
import { parseJson } from '../../../domain/json.js';
import { parseTimestamp, SECOND } from '../../../domain/time.js';
import { outbound } from '../../../platform/outbound.js';
import { VERSION } from '../../../platform/package.js';
import type { SourceRequest } from './source.js';

export const sourceFailed = defineError('PRICE_SOURCE_FAILED', 502, 'The source of a feed gave no prices.');

/** For a source that says "too many" without saying for how long. No source counts over a longer time. */
const USUAL_WAIT_S = 300;

export const Instant = z.string().transform(parseTimestamp).pipe(z.number());

interface Question<Reply> {
  /** The source's name, for messages. */
  label: string;
  url: URL;
  reply: z.ZodType<Reply>;
  /** Sent as a bearer. Only a source that needs the feed's token is given it. */
  token?: string | null;
  /** Sent as JSON, in a POST. */
  body?: object;
  /** Statuses that say something else than "it failed", with the reply that each stands for. */
  meanings?: Record<number, () => Reply>;
}

export function address(origin: string, path: string, query: Record<string, string> = {}): URL {
  return Object.assign(new URL(path, origin), { search: new URLSearchParams(query).toString() });
}

/** One call to a source. No error quotes the reply, which might repeat the token. */
export async function ask<Reply>(request: SourceRequest, question: Question<Reply>): Promise<Reply> {
  const { config, now, signal } = request;
  const { label, url, token, body, meanings } = question;
  if (!config.PRICE_SOURCES_ENABLED)
    throw sourceFailed(`${label} was not asked, because fetching prices is switched off on this server.`);
  const { status, ok, headers, text } = await outbound(url, {
    method: body ? 'POST' : 'GET',
    headers: {
      accept: 'application/json',
      'user-agent': `Voltrail/${VERSION}`,
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { 'content-type': 'application/json' }),
    },
    ...(body && { body: JSON.stringify(body) }),
    // The operator chose the address, and no user can.
    allowPrivate: true,
    timeoutMs: 30_000,
    maxBytes: 10_000_000,
    signal,
  });
  const meaning = meanings?.[status];
  if (meaning) return meaning();
  if (token && (status === 401 || status === 403)) throw tokenRefused(label);
  if (!ok) {
    const until = readRetryAfter(headers['retry-after'] ?? headers['ratelimit-reset']?.toString(), now);
    const asked = until !== null && until > now ? Math.ceil((until - now) / SECOND) : null;
    if (status === 429)
      throw sourceFailed(`${label} has had too many requests, and asks for a pause.`, {
        retryAfterSeconds: asked ?? USUAL_WAIT_S,
      });
    throw sourceFailed(`${label} answered with status ${status}.`, asked ? { retryAfterSeconds: asked } : {});
  }
  // An empty body is undefined, and one that is not JSON stays text.
  const reply = question.reply.safeParse(text ? (parseJson(text) ?? text) : undefined);
  if (!reply.success) throw sourceFailed(`The reply from ${label} is not in the form that Voltrail knows.`);
  return reply.data;
}

export function tokenRefused(label: string): Error {
  return sourceFailed(`${label} refused the token. Make a new one there, and enter it in the feed.`);
}

/** A reply in another currency would be a wrong cost that nobody notices. */
export function checkCurrency(label: string, given: string, { currency }: SourceRequest): void {
  if (given !== currency) throw sourceFailed(`${label} gives these prices in ${given}, not in ${currency}.`);
}

/** The home or site that the feed names, or else the account's only one. */
export function chooseSite<Site extends { id: string; name: string | null }>(
  label: string,
  sites: Site[],
  wanted: string | undefined,
): Site {
  const [site, another] = sites.filter(({ id }) => !wanted || id === wanted);
  if (site && !another) return site;
  if (sites.length === 0) throw sourceFailed(`This ${label} account has no home with a contract.`);
  const choices = sites.map(({ id, name }) => (name ? `${id} (${name})` : id)).join(', ');
  const problem = site ? 'has several homes' : 'has no such home';
  throw sourceFailed(`This ${label} account ${problem}. Enter one of these in the feed: ${choices}.`);
}
