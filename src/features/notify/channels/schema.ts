import { z } from 'zod';
import { RULE_TYPES } from '../../../domain/rules/index.js';
import { defineResource, Id, type Resource, Timestamp } from '../../../platform/procedure/index.js';

export const channel: Resource = defineResource({ name: 'channel', owner: 'user' });

export const SEVERITIES = ['info', 'warning', 'critical'] as const;
const MinSeverity = z
  .enum(SEVERITIES)
  .meta({ id: 'ChannelMinSeverity', description: 'The least urgent alerts that a channel is sent' });

const ChannelType = z
  .enum(['email', 'webhook', 'telegram', 'pushover', 'ntfy', 'push'])
  .meta({ id: 'ChannelType', description: 'The service through which a channel delivers' });
export type ChannelType = z.infer<typeof ChannelType>;

const Config = z.record(z.string(), z.unknown());
export type Config = z.infer<typeof Config>;

export const ChannelInput = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .regex(/^\P{Cc}*$/u, 'Expected no control characters'),
  type: ChannelType,
  config: Config.describe(
    'webhook: url, secret. telegram: bot_token, chat_id. pushover: token, user. ntfy: server, topic, token, username, password. push: endpoint, p256dh, auth, vapid_public_key, vapid_private_key, site. email: host, port, from, to, username, password, security.',
  ),
  enabled: z.boolean().optional(),
});
export type ChannelInput = z.infer<typeof ChannelInput>;

export const Preferences = z
  .object({
    min_severity: MinSeverity,
    muted_types: z.array(z.string()).describe('Rule types that this channel does not get'),
  })
  .meta({ id: 'ChannelPreferences', description: 'Which alerts a notification channel is sent' });
export type Preferences = z.infer<typeof Preferences>;

export const PreferencesInput = z.object({
  min_severity: MinSeverity.optional(),
  muted_types: z
    .array(z.string().refine((type) => RULE_TYPES.some((known) => known === type), 'Expected a rule type'))
    .max(100)
    .optional(),
});

export const Channel = z
  .object({
    id: Id,
    name: z.string(),
    type: ChannelType,
    config: Config.nullable().describe('Without its secrets. Null when it can no longer be decrypted.'),
    secrets_set: z.array(z.string()).describe('The names of the secrets that are stored'),
    enabled: z.boolean(),
    preferences: Preferences,
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({
    id: 'NotificationChannel',
    description: 'A destination for notifications. Its secrets are never given back',
  });
export type Channel = z.infer<typeof Channel>;

const TimeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Expected HH:MM');

export const QuietHoursInput = z.object({
  enabled: z.boolean().default(true),
  start: TimeOfDay,
  end: TimeOfDay,
});
export type QuietHoursInput = z.infer<typeof QuietHoursInput>;

export const QuietHours = z
  .object({
    enabled: z.boolean(),
    start: z.string().nullable(),
    end: z.string().nullable(),
    timezone: z.string().describe('From your settings'),
    held_until: Timestamp.nullable().describe('Null unless it is quiet now'),
  })
  .meta({ id: 'QuietHours', description: 'The time of day in which notifications are held back' });
export type QuietHours = z.infer<typeof QuietHours>;
