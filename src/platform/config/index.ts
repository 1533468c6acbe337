import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import { decoderFor, UNICODE } from '../text.js';
import { type AuthMode, type Config, ConfigSchema } from './schema.js';

export type { Config };
export type Environment = Record<string, string | undefined>;

/** The name in the schema of a setting that has several. */
function mainName(name: string): string {
  return name.replace(/^TESLA_/, 'VENDOR_').replace(/^VENDOR_COMMAND_PROXY_/, 'VEHICLE_COMMAND_PROXY_');
}

export function authMode({ AUTH_MODE, FORWARD_AUTH_HEADER }: Config): AuthMode {
  return AUTH_MODE ?? (FORWARD_AUTH_HEADER ? 'forward_auth' : 'open');
}

/** Either slip would leave the server open to somebody who meant to close it. */
function checkAuthMode({ AUTH_MODE, FORWARD_AUTH_HEADER }: Config): void {
  if (AUTH_MODE === 'forward_auth' && !FORWARD_AUTH_HEADER)
    throw new OperatorError(
      'AUTH_MODE=forward_auth needs FORWARD_AUTH_HEADER, the header that names the user.',
    );
  if (AUTH_MODE === 'open' && FORWARD_AUTH_HEADER)
    throw new OperatorError('AUTH_MODE=open contradicts FORWARD_AUTH_HEADER. Remove one of them.');
}

/** Where the internet reaches this install, through its own HTTPS or a proxy's. Null without a domain. */
export function publicOrigin({ PUBLIC_DOMAIN }: Config): string | null {
  return PUBLIC_DOMAIN ? `https://${PUBLIC_DOMAIN}` : null;
}

/** Validates settings. An empty value counts as unset. */
export function parseConfig(environment: Environment): Config {
  const given = new Map<string, { name: string; value: string }>();
  for (const [name, value] of Object.entries(environment)) {
    const main = mainName(name);
    if (value?.trim() && (name === main || !given.has(main))) given.set(main, { name, value: value.trim() });
  }
  const result = ConfigSchema.safeParse(
    Object.fromEntries([...given].map(([main, { value }]) => [main, value])),
  );
  if (!result.success) {
    const faults = result.error.issues.map(
      ({ path: [main], message }) => `${given.get(String(main))?.name ?? String(main)} ${message}`,
    );
    throw new OperatorError(`${[...new Set(faults)].join('; ')}. Correct it in the environment or in .env.`);
  }
  checkAuthMode(result.data);
  return { ...result.data, DATA_DIR: resolve(result.data.DATA_DIR) };
}

/** The process's environment, over the `.env` file of the working directory. */
export function readEnvironment(file = '.env'): Environment {
  try {
    const bytes = readFileSync(file);
    const decoder = decoderFor(bytes, UNICODE);
    return { ...parseEnv(decoder.write(bytes) + (decoder.end() ?? '')), ...process.env };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return process.env;
    throw new OperatorError(`Cannot read ${file}: ${messageOf(error)}. Fix or remove the file.`);
  }
}

/** A URL that is safe to log: no user, password or query. */
export function withoutCredentials(address: string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname}`;
}
export { AI_FEATURES, type AiFeature, AUTH_MODES, type AuthMode } from './schema.js';
