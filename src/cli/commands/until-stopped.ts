import type { Logger } from 'pino';

const DRAIN_TIMEOUT_MS = 30_000;

/**
 * Starts a service and stops it on SIGINT or SIGTERM, also when that comes during the start. A repeated
 * signal changes nothing, since under npm one Ctrl-C arrives twice.
 */
export async function runUntilStopped(
  log: Logger,
  start: () => Promise<{ stop(): Promise<void> }>,
): Promise<void> {
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const service = await start();
  await signalled;
  log.info('Stopping');
  setTimeout(() => {
    log.error('Could not finish in 30 s. What was not acknowledged will be sent again.');
    process.exit(1);
  }, DRAIN_TIMEOUT_MS).unref();
  await service.stop();
}
