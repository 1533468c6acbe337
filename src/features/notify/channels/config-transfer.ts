import type { ChannelRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { checkDestination, openConfig, publicConfig } from './config.js';
import type { ChannelType, Config } from './schema.js';
import { parseConfig, SENDERS } from './senders/index.js';

interface ExportedConfig {
  config: Config | null;
  secrets_removed: string[];
}

/** A file gets passed around, and many webhooks have their token in the path: only the origin stays. */
export function exportedConfig(needs: Needs<'secrets'>, row: ChannelRow): ExportedConfig {
  const { config, secrets_set } = publicConfig(row.type, openConfig(needs, row));
  const url = typeof config?.url === 'string' ? new URL(config.url) : null;
  if (!url || url.href === `${url.origin}/`) return { config, secrets_removed: secrets_set };
  return { config: { ...config, url: url.origin }, secrets_removed: ['url', ...secrets_set] };
}

/** What to store. It is checked as a whole config would be, with stand-ins for the secrets. */
export function importedConfig(
  type: ChannelType,
  { config, secrets_removed }: ExportedConfig,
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
