import { AppError } from '../../../domain/errors.js';
import { badField, invalidInput } from '../../../platform/procedure/index.js';
import type { ChannelRow } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Channel, ChannelType, Config } from './schema.js';
import { SENDERS } from './senders/index.js';

/** Null when the key that sealed it is gone. */
export function openConfig({ secrets }: Needs<'secrets'>, { config }: ChannelRow): Config | null {
  return config !== null && secrets.canOpen(config) ? JSON.parse(secrets.open(config)) : null;
}

export function publicConfig(
  type: ChannelType,
  config: Config | null,
): Pick<Channel, 'config' | 'secrets_set'> {
  if (!config) return { config: null, secrets_set: [] };
  const { secrets, masked } = SENDERS[type];
  const shown = Object.entries({ ...config, ...masked?.(config) }).filter(([key]) => !secrets.includes(key));
  return { config: Object.fromEntries(shown), secrets_set: secrets.filter((key) => key in config) };
}

function parseConfig(type: ChannelType, config: Config): Config {
  const { data, error } = SENDERS[type].schema.safeParse(config);
  if (!error) return data;
  throw invalidInput(error, ['config']);
}

/** Merges by key, and null removes one. A stored secret never follows a channel to a new destination. */
export function mergeConfig(type: ChannelType, stored: Config | null, change: Config): Config {
  const sender = SENDERS[type];
  const given = sender.unmasked?.(change, stored) ?? change;
  const merged = Object.entries({ ...stored, ...given }).filter(([, value]) => value !== null);
  const config = parseConfig(type, Object.fromEntries(merged));
  const moved = stored && sender.destination.find((key) => String(config[key]) !== String(stored[key]));
  const carried = sender.secrets.find((key) => key in config && !(key in given));
  if (moved && carried)
    throw badField(`config.${carried}`, `Send it again, because config.${moved} changes.`);
  return config;
}

export function checkDestination(type: ChannelType, config: Config, allowPrivate: boolean): void {
  try {
    SENDERS[type].check?.(config, allowPrivate);
  } catch (error) {
    if (error instanceof AppError) error.message = `config.${SENDERS[type].destination[0]}: ${error.message}`;
    throw error;
  }
}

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
  if (!config || ['url', 'endpoint'].some((key) => secrets_removed.includes(key))) return null;
  const absent = SENDERS[type].secrets.filter((key) => secrets_removed.includes(key) && !(key in config));
  const standIns = Object.fromEntries(absent.map((key) => [key, 'absent']));
  const whole = parseConfig(type, { ...standIns, ...config });
  checkDestination(type, whole, allowPrivate);
  return Object.fromEntries(Object.entries(whole).filter(([key]) => !absent.includes(key)));
}
