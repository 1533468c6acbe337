import { type ZodObject, type ZodType, z } from 'zod';
import type { ChannelType } from '../schema.js';
import { email } from './email.js';
import { ntfy } from './ntfy.js';
import { push } from './push.js';
import { pushover } from './pushover.js';
import type { Sender } from './sender.js';
import { telegram } from './telegram.js';
import { webhook } from './webhook.js';

export const SENDERS: Record<ChannelType, Sender> = { email, webhook, telegram, pushover, ntfy, push };

const AnyConfig = z.object(
  Object.assign({}, ...Object.values(SENDERS).map(({ schema }) => (schema as ZodObject).shape)),
);

/** A change may leave out the type. Its config then has the fields of any. */
export function configSchemaOf(type: unknown): ZodType {
  return Object.entries(SENDERS).find(([name]) => name === type)?.[1].schema ?? AnyConfig;
}
