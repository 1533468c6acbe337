import type { ChannelType } from '../schema.js';
import { email } from './email.js';
import { pushover } from './pushover.js';
import type { Sender } from './sender.js';
import { telegram } from './telegram.js';
import { webhook } from './webhook.js';

export const SENDERS: Record<ChannelType, Sender> = { email, webhook, telegram, pushover };
