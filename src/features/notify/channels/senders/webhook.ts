import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SECOND } from '../../../../domain/time.js';
import { checkOutboundUrl, outbound } from '../../../../platform/outbound.js';
import { badField } from '../../../../platform/procedure/index.js';
import { DeliveryFailure } from '../message.js';
import { isTransient, refusal, retryAfterOf } from './http.js';
import { Line, type Sender } from './sender.js';

const schema = z.strictObject({ url: z.url({ protocol: /^https?$/ }).max(2000), secret: Line.optional() });

const MASK = '***';
const HIDDEN = ['username', 'password', 'search'] as const;

function withoutCredentials(text: string): string {
  const url = new URL(text);
  const hidden = HIDDEN.filter((part) => url[part]);
  for (const part of hidden) url[part] = MASK;
  return hidden.length > 0 ? url.href : text;
}

function withCredentials(text: unknown, stored: string | undefined): unknown {
  if (typeof text !== 'string' || !URL.canParse(text)) return text;
  // Put together again it could be spelled otherwise, and so pass for a new destination.
  if (stored !== undefined && text === withoutCredentials(stored)) return stored;
  const url = new URL(text);
  const masked = HIDDEN.filter((part) => url[part].includes(MASK));
  if (masked.length === 0) return text;
  const old = stored === undefined ? undefined : new URL(stored);
  if (old?.origin !== url.origin || masked.some((part) => !old[part]))
    throw badField(
      'config.url',
      `Type out what ${MASK} stands for. A stored key is not sent to another server`,
    );
  // Assigning a query drops one leading question mark.
  for (const part of masked) url[part] = url[part].replace(MASK, () => old[part].replace(/^\?/, ''));
  return url.href;
}

export const webhook: Sender<z.infer<typeof schema>> = {
  schema,
  secrets: ['secret'],
  destination: ['url'],
  minInterval: 0,
  check: ({ url }, allowPrivate) => void checkOutboundUrl(url, allowPrivate),
  masked: ({ url }) => ({ url: withoutCredentials(url) }),
  unmasked: (change, stored) =>
    'url' in change ? { ...change, url: withCredentials(change.url, stored?.url) } : change,

  async send({ url, secret }, { deliveryId, event, title, text, severity, data }, { clock, allowPrivate }) {
    const timestamp = String(Math.floor(clock.now() / SECOND));
    const body = JSON.stringify({ delivery_id: deliveryId, event, title, message: text, severity, data });
    const signature = secret && createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Voltrail',
      'x-voltrail-delivery': deliveryId,
      'x-voltrail-timestamp': timestamp,
      ...(signature && { 'x-voltrail-signature': `sha256=${signature}` }),
    };
    const reply = await outbound(url, { method: 'POST', headers, body, allowPrivate, keepsMethod: true });
    if (reply.ok) return;
    const message = refusal(new URL(url).host, reply.status);
    throw new DeliveryFailure(message, !isTransient(reply.status), retryAfterOf(reply, clock.now()));
  },
};
