import type { Services } from '../../../platform/services.js';
import { checkDestination, openConfig, publicConfig } from './config.js';
import type { ChannelRow, ChannelType, Config } from './schema.js';
import { parseConfig, SENDERS } from './senders/index.js';

export interface PortableConfig {
  config: Config | null;
  secrets_removed: string[];
}

/** A file gets passed around, and many webhooks have their token in the path: only the origin stays. */
export function exportedConfig(services: Services, row: ChannelRow): PortableConfig {
  const { config, secrets_set } = publicConfig(row.type, openConfig(services, row));
  const url = typeof config?.url === 'string' ? new URL(config.url) : null;
  if (!url || url.href === `${url.origin}/`) return { config, secrets_removed: secrets_set };
  return { config: { ...config, url: url.origin }, secrets_removed: ['url', ...secrets_set] };
}

/** What to store. It is checked as a whole config would be, with stand-ins for the secrets. */
export function importedConfig(
  type: ChannelType,
  { config, secrets_removed }: PortableConfig,
  allowPrivate: boolean,
): Config | null {
  if (!config || secrets_removed.includes('url')) return null;
  const sender = SENDERS[type];
  const absent = sender.secrets.filter((key) => secrets_removed.includes(key) && !(key in config));
  const whole = parseConfig(sender, {
    ...Object.fromEntries(absent.map((key) => [key, 'absent'])),
    ...config,
  });
  checkDestination(type, whole, allowPrivate);
  return Object.fromEntries(Object.entries(whole).filter(([key]) => !absent.includes(key)));
}
