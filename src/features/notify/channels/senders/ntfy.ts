import { z } from 'zod';
import { parseJson } from '../../../../domain/json.js';
import { SECOND } from '../../../../domain/time.js';
import { checkOutboundUrl, outbound } from '../../../../platform/outbound.js';
import { DeliveryFailure, oneLine, shorten } from '../message.js';
import { isTransient, refusal, retryAfterOf } from './http.js';
import { Line, type Sender } from './sender.js';

const schema = z.strictObject({
  server: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .regex(/^[^@?#]*$/, 'Expected an address with no password and no query')
    .default('https://ntfy.sh'),
  topic: z.string().regex(/^[\w-]{1,64}$/, 'Expected up to 64 letters, digits, _ or -'),
  token: z
    .string()
    .regex(/^[\w.~+/=-]{1,500}$/, 'Expected an access token')
    .optional(),
  username: Line.optional(),
  password: Line.optional(),
});
const Answer = z.object({ error: z.string() });

const PRIORITIES = { info: 3, warning: 4, critical: 5 };
/** A message over 4,096 bytes would become an attachment, and a character takes up to three. */
const LONGEST_TEXT = 1300;

export const ntfy: Sender<z.infer<typeof schema>> = {
  schema,
  // On an open server, whoever knows the topic can read it.
  secrets: ['topic', 'token', 'password'],
  destination: ['server'],
  minInterval: SECOND,
  check: ({ server }, allowPrivate) => void checkOutboundUrl(server, allowPrivate),

  async send(
    { server, topic, token, username, password = '' },
    { title, text, severity },
    { clock, allowPrivate },
  ) {
    const basic = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    const authorization = token ? `Bearer ${token}` : basic;
    // JSON goes to the server's root, and spares the title the limits of a header.
    const reply = await outbound(server, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(authorization && { authorization }) },
      body: JSON.stringify({
        topic,
        title: shorten(oneLine(title), 250),
        message: shorten(text || title, LONGEST_TEXT),
        priority: PRIORITIES[severity],
      }),
      allowPrivate,
      staysPut: true,
    });
    if (reply.ok) return;
    const message = refusal('ntfy', reply.status, Answer.safeParse(parseJson(reply.text)).data?.error);
    throw new DeliveryFailure(message, !isTransient(reply.status), retryAfterOf(reply, clock.now()));
  },
};
