import { systemClock } from '../../platform/clock.js';
import type { Config } from '../../platform/config/index.js';
import { createLogger } from '../../platform/logger.js';
import type { Basics } from '../services.js';

const DRAIN_TIMEOUT_MS = 30_000;

/**
 * Starts a service and stops it on SIGINT or SIGTERM, also when that comes during the start. A repeated
 * signal changes nothing, since under npm one Ctrl-C arrives twice.
 */
export async function runUntilStopped(
  config: Config,
  start: (basics: Basics) => Promise<{ stop(): Promise<void> }>,
): Promise<void> {
  const log = createLogger(config, process.stdout);
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const service = await start({ config, log, clock: systemClock });
  await signalled;
  log.info('Stopping');
  setTimeout(() => {
    log.error('Could not finish in 30 s. What was not acknowledged will be sent again.');
    process.exit(1);
  }, DRAIN_TIMEOUT_MS).unref();
  await service.stop();
}
