import type { Logger } from 'pino';
import { OperatorError } from '../../domain/errors.js';
import type { Config } from '../config/index.js';

/** Without a key, production refuses to start and anything else gets a warning. */
export function guardPlaintext(config: Config, log: Logger): void {
  if (config.ENCRYPTION_KEY) return;
  const advice = 'Run "voltrail keygen" and set ENCRYPTION_KEY to its output.';
  const production = (['APP_ENV', 'GO_ENV'] as const).find(
    (name) => config[name]?.toLowerCase() === 'production',
  );
  if (production)
    throw new OperatorError(`ENCRYPTION_KEY is required when ${production} is production. ${advice}`);
  log.warn(`ENCRYPTION_KEY is not set, so secrets are stored in plaintext. ${advice}`);
}
