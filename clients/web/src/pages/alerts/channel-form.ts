import type { ChannelType, NotificationChannel } from '@voltrail/client';
import { type Field, type Fields, type FormValues, optionsOf, recordOf, shownWhen } from '../../kit';

export const CHANNEL_TYPES = optionsOf({
  email: 'Email',
  webhook: 'Webhook',
  telegram: 'Telegram',
  pushover: 'Pushover',
  ntfy: 'ntfy',
  push: 'Notifications on a device',
});

const SETTINGS: Record<ChannelType, Field[]> = {
  email: [
    { name: 'host', label: 'SMTP host', type: 'text', required: true },
    { name: 'port', label: 'Port', type: 'number', hint: '587 if empty' },
    {
      name: 'security',
      label: 'Encryption',
      type: 'select',
      options: optionsOf({ auto: 'Automatic', tls: 'TLS', starttls: 'STARTTLS', none: 'None' }),
    },
    { name: 'from', label: 'From', type: 'text', required: true },
    { name: 'to', label: 'To', type: 'tags', required: true, hint: 'Press Enter after each address' },
    { name: 'username', label: 'Username', type: 'text' },
    { name: 'password', label: 'Password', type: 'password' },
  ],
  webhook: [
    { name: 'url', label: 'URL', type: 'text', required: true },
    { name: 'secret', label: 'Signing secret', type: 'password' },
  ],
  telegram: [
    { name: 'bot_token', label: 'Bot token', type: 'password', required: true },
    { name: 'chat_id', label: 'Chat ID', type: 'text', required: true },
  ],
  pushover: [
    { name: 'token', label: 'Application token', type: 'password', required: true },
    { name: 'user', label: 'User key', type: 'password', required: true },
  ],
  ntfy: [
    { name: 'server', label: 'Server', type: 'text', hint: 'https://ntfy.sh if empty' },
    {
      name: 'topic',
      label: 'Topic',
      type: 'password',
      required: true,
      hint: 'Whoever knows it can read along',
    },
    { name: 'token', label: 'Access token', type: 'password' },
  ],
  // The device itself supplies its settings.
  push: [],
};

const NAME = { name: 'name', label: 'Name', type: 'text', required: true } as const satisfies Field;
const inConfig = (field: Field): Field => ({ ...field, name: `config.${field.name}` });

export const NEW_CHANNEL_FIELDS = [
  NAME,
  {
    name: 'type',
    label: 'Type',
    type: 'select',
    required: true,
    options: CHANNEL_TYPES.filter(({ value }) => value !== 'push'),
  },
  ...Object.entries(SETTINGS).flatMap(([type, fields]) =>
    shownWhen((values) => values.type === type, fields.map(inConfig)),
  ),
] as const satisfies Fields;

export function editFields({ type, secrets_set }: NotificationChannel) {
  const settings = SETTINGS[type].flatMap((field): Field[] => {
    if (!secrets_set.includes(field.name)) return [inConfig(field)];
    const kept = {
      ...inConfig(field),
      required: false,
      hint: 'Stored. Leave empty to keep it, unless the destination changes.',
    };
    if (field.required) return [kept];
    return [
      kept,
      {
        name: `remove_${field.name}`,
        label: `Remove the stored ${field.label.toLowerCase()}`,
        type: 'switch',
      },
    ];
  });
  return [NAME, ...settings] as const;
}

export function editValues({ name, config }: NotificationChannel): FormValues {
  return {
    name,
    config: { ...config, to: [config?.to ?? []].flat(), chat_id: String(config?.chat_id ?? '') },
  };
}

/** The server merges by key: null removes a setting, and a secret that is left out stays. */
export function configChange(channel: NotificationChannel, values: FormValues): Record<string, unknown> {
  const typed = recordOf(values.config);
  const entries = SETTINGS[channel.type].flatMap(({ name, type }) => {
    if (values[`remove_${name}`]) return [[name, null]];
    if (type === 'password' && typed[name] === undefined) return [];
    const isSame = String(typed[name]) === String(channel.config?.[name]);
    return isSame ? [] : [[name, typed[name] ?? null]];
  });
  return Object.fromEntries(entries);
}
