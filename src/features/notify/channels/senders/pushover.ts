import { z } from 'zod';
import { parseJson } from '../../../../domain/json.js';
import { SECOND } from '../../../../domain/time.js';
import { outbound } from '../../../../platform/outbound.js';
import { DeliveryFailure, oneLine, shorten } from '../message.js';
import { refusal } from './http.js';
import { Line, type Sender } from './sender.js';

const schema = z.strictObject({ token: Line, user: Line });
const Answer = z.object({ status: z.number(), errors: z.array(z.string()).optional() });

export const pushover: Sender<z.infer<typeof schema>> = {
  schema,
  secrets: ['token', 'user'],
  destination: ['user'],
  minInterval: SECOND,

  async send({ token, user }, { title, text, severity }, { config }) {
    const reply = await outbound(`${config.PUSHOVER_API_URL}/1/messages.json`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams({
        token,
        user,
        title: shorten(oneLine(title), 250),
        message: shorten(text || title, 1024),
        priority: severity === 'critical' ? '1' : '0',
      }).toString(),
      allowPrivate: true,
    });
    const answer = Answer.safeParse(parseJson(reply.text)).data;
    if (reply.ok && answer?.status !== 0) return;
    // Pushover asks for no retry after any 4xx, and for 5 s of rest after a 5xx.
    const message = refusal('Pushover', reply.status, answer?.errors?.join('; '));
    throw new DeliveryFailure(message, reply.status < 500, 5);
  },
};
