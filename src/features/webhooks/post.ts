import { randomBytes } from 'node:crypto';
import { readRetryAfter, requestedWait } from '../../domain/backoff.js';
import { AppError } from '../../domain/errors.js';
import { MILLISECOND, type Micros, SECOND, toMicros } from '../../domain/time.js';
import { outbound } from '../../platform/outbound.js';
import type { Caller } from '../../platform/procedure/index.js';
import type { DeliveryRow, WebhookRow } from './entities.js';
import type { Needs } from './needs.js';

export interface Outcome {
  response_status: number | null;
  /** Null when the receiver took it. */
  error: string | null;
  /** What the receiver asked for, or 0. */
  wait: Micros;
}

export const SECRETS_LOST =
  'Its URL or secret was lost with the encryption key. Enter the URL again and rotate the secret.';

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** Null when the key that sealed it is gone. */
export function opened({ secrets }: Needs<'secrets'>, sealed: string | null): string | null {
  return sealed !== null && secrets.canOpen(sealed) ? secrets.open(sealed) : null;
}

export function overlaps({ previous_secret_expires_at: end }: WebhookRow, now: Micros): boolean {
  return end !== null && toMicros(end) > now;
}

export const eventIdOf = ({ event_id }: DeliveryRow): string => `evt_${event_id.replaceAll('-', '')}`;

export const payloadOf = ({ type, created_at, data }: DeliveryRow): object => ({
  type,
  timestamp: created_at,
  data,
});

/** One signed attempt. The reply's body is dropped, since it may quote the URL. Not for use in a transaction. */
export async function post(
  needs: Needs<'clock' | 'secrets'>,
  endpoint: WebhookRow,
  owner: Caller,
  delivery: DeliveryRow,
): Promise<Outcome> {
  const { Webhook: Signer } = await import('standardwebhooks');
  const [url, secret] = [opened(needs, endpoint.url), opened(needs, endpoint.secret)];
  if (!url || !secret) return { response_status: null, error: SECRETS_LOST, wait: 0 };
  const now = needs.clock.now();
  const previous = overlaps(endpoint, now) ? opened(needs, endpoint.previous_secret) : null;
  const [id, body] = [eventIdOf(delivery), JSON.stringify(payloadOf(delivery))];
  const sign = (key: string): string => new Signer(key).sign(id, new Date(now / MILLISECOND), body);
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Voltrail',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / SECOND)),
    'webhook-signature': (previous ? [secret, previous] : [secret]).map(sign).join(' '),
    ...(delivery.superseded && { 'voltrail-superseded': 'true' }),
  };
  try {
    const allowPrivate = owner.role === 'admin';
    const reply = await outbound(url, { method: 'POST', headers, body, allowPrivate, staysPut: true });
    const answered = needs.clock.now();
    const asked = readRetryAfter(reply.headers['retry-after'], answered);
    return {
      response_status: reply.status,
      error: reply.ok ? null : `${new URL(url).host} answered ${reply.status}.`,
      wait: asked === null ? 0 : requestedWait((asked - answered) / SECOND),
    };
  } catch (error) {
    if (error instanceof AppError) return { response_status: null, error: error.message, wait: 0 };
    throw error;
  }
}
