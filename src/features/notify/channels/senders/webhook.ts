import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SECOND } from '../../../../domain/time.js';
import { checkOutboundUrl, outbound } from '../../../../platform/outbound.js';
import { DeliveryFailure } from '../message.js';
import { isTransient, refusal, retryAfterOf } from './http.js';
import { Line, type Sender } from './sender.js';

const schema = z.strictObject({ url: z.url({ protocol: /^https?$/ }).max(2000), secret: Line.optional() });

function withoutCredentials(text: string): string {
  const url = new URL(text);
  if (!url.username && !url.password && !url.search) return text;
  if (url.username) url.username = '***';
  if (url.password) url.password = '***';
  if (url.search) url.search = '***';
  return url.href;
}

export const webhook: Sender<z.infer<typeof schema>> = {
  schema,
  secrets: ['secret'],
  destination: ['url'],
  minInterval: 0,
  check: ({ url }, allowPrivate) => void checkOutboundUrl(url, allowPrivate),
  masked: ({ url }) => ({ url: withoutCredentials(url) }),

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
