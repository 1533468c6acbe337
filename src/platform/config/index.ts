import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import { decoderFor, UNICODE } from '../text.js';
import { type Config, ConfigSchema } from './schema.js';

export type { Config };
export type Environment = Record<string, string | undefined>;

/** The name in the schema of a setting that has several. */
function mainName(name: string): string {
  return name.replace(/^TESLA_/, 'VENDOR_').replace(/^VENDOR_COMMAND_PROXY_/, 'VEHICLE_COMMAND_PROXY_');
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
export { AI_FEATURES, type AiFeature } from './schema.js';
