import { z } from 'zod';
import { messageOf } from '../../../../domain/errors.js';
import { checkOutboundUrl, outbound } from '../../../../platform/outbound.js';
import { ChannelGone, DeliveryFailure, type Outgoing, oneLine, shorten } from '../message.js';
import { isTransient, refusal, retryAfterOf } from './http.js';
import type { Sender } from './sender.js';

const Address = z.url({ protocol: /^https?$/ }).max(2000);
const bytes = (count: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^[\\w-]{${Math.ceil((count * 4) / 3)}}$`), `Expected ${count} bytes in base64url`);

const schema = z.strictObject({
  endpoint: Address,
  p256dh: bytes(65),
  auth: bytes(16),
  vapid_public_key: bytes(65),
  vapid_private_key: bytes(32),
  site: Address,
});
type Subscription = z.infer<typeof schema>;

/** How long the push service keeps a message for a device that is off. Its default is four weeks. */
const TTL_S = 12 * 3600;
/** A body holds 3,993 bytes, and a character of JSON takes up to six. */
const LONGEST = { title: 100, text: 500 };
const PAGES: Record<Outgoing['event'], string> = {
  alert: '/alerts',
  digest: '/diary',
  automation: '/automations',
  reminder: '/care',
  charge_plan: '/charging',
  test: '/alerts',
};

/** Only words and encrypts the request, since the endpoint comes from a user and so must pass the address guard. */
async function requestFor(
  { endpoint, p256dh, auth, site, ...keys }: Subscription,
  { deliveryId, event, title, text, severity }: Outgoing,
): Promise<{ headers: Record<string, string>; body: Uint8Array }> {
  const { generateRequestDetails } = await import('web-push');
  const payload = {
    title: shorten(oneLine(title), LONGEST.title),
    body: shorten(text, LONGEST.text),
    // A repeat replaces the notification that it repeats.
    tag: deliveryId,
    path: PAGES[event],
  };
  const subject = site.startsWith('https:') ? site : `mailto:voltrail@${new URL(site).hostname}`;
  try {
    return generateRequestDetails({ endpoint, keys: { p256dh, auth } }, JSON.stringify(payload), {
      TTL: TTL_S,
      urgency: severity === 'info' ? 'normal' : 'high',
      vapidDetails: { subject, publicKey: keys.vapid_public_key, privateKey: keys.vapid_private_key },
    });
  } catch (error) {
    throw new DeliveryFailure(`The device's keys are of no use: ${messageOf(error)}`, true);
  }
}

export const push: Sender<Subscription> = {
  schema,
  secrets: ['endpoint', 'auth', 'vapid_private_key'],
  destination: ['endpoint'],
  minInterval: 0,
  check: ({ endpoint }, allowPrivate) => void checkOutboundUrl(endpoint, allowPrivate),

  async send(subscription, message, { clock, allowPrivate }) {
    const { headers, body } = await requestFor(subscription, message);
    const reply = await outbound(subscription.endpoint, {
      method: 'POST',
      headers,
      body,
      allowPrivate,
      staysPut: true,
    });
    if (reply.ok) return;
    if ([404, 410].includes(reply.status))
      throw new ChannelGone('The device takes no more notifications. Turn them on again there.');
    const reason = refusal('The push service', reply.status);
    throw new DeliveryFailure(reason, !isTransient(reply.status), retryAfterOf(reply, clock.now()));
  },
};
