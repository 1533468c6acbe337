import { z } from 'zod';
import { parseJson } from '../../../../domain/json.js';
import { SECOND } from '../../../../domain/time.js';
import { outbound } from '../../../../platform/outbound.js';
import { DeliveryFailure, oneLine, shorten } from '../message.js';
import { boundedWait, isTransient, refusal } from './http.js';
import type { Sender } from './sender.js';

const schema = z.strictObject({
  // It becomes part of a path.
  bot_token: z.string().regex(/^[\w:-]{1,200}$/, 'Expected a token such as 123456:ABC-DEF'),
  chat_id: z.union([z.int(), z.string().regex(/^(-?\d{1,20}|@\w{1,64})$/)], 'Expected a number or @name'),
});

const Answer = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
});

export const telegram: Sender<z.infer<typeof schema>> = {
  schema,
  secrets: ['bot_token'],
  destination: ['chat_id'],
  // A group takes 20 messages a minute, and a row does not say whether its chat is one.
  minInterval: 3 * SECOND,

  async send({ bot_token, chat_id }, { title, text }, { config }) {
    const reply = await outbound(`${config.TELEGRAM_API_URL}/bot${bot_token}/sendMessage`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      // Without parse_mode, no name is read as markup.
      body: JSON.stringify({
        chat_id,
        text: shorten(`${oneLine(title)}\n${text}`, 4096),
        link_preview_options: { is_disabled: true },
      }),
      allowPrivate: true,
    });
    const answer = Answer.safeParse(parseJson(reply.text)).data;
    if (reply.ok && answer?.ok !== false) return;
    const message = refusal('Telegram', reply.status, answer?.description);
    const retryAfterS = boundedWait(answer?.parameters?.retry_after ?? 0);
    throw new DeliveryFailure(message, !isTransient(reply.status), retryAfterS);
  },
};
