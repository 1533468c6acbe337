import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { withoutCredentials } from '../../platform/config/index.js';

/** The vendor's server publishes on `NAMESPACE_TYPE_{VIN}`, braces included. */
const PATTERNS = ['V', 'connectivity', 'alerts', 'errors'].map((type) => `*_${type}_{*}`);
const RETRY_MS = 250;
const ANSWER_MS = 10_000;

/** Resolves once subscribed, to the function that hangs up. After that it reconnects by itself. */
export async function subscribeToRecords(
  url: string,
  log: Logger,
  onRecord: (channel: string, record: Buffer) => void,
): Promise<() => Promise<void>> {
  const address = withoutCredentials(url);
  let state: 'starting' | 'up' | 'down' | 'stopped' = 'starting';
  let failure: unknown;
  const redis = new Redis(url, {
    lazyConnect: true,
    commandTimeout: ANSWER_MS,
    // A subscriber never writes, so only keep-alive probes reveal a dead connection.
    keepAlive: ANSWER_MS,
    autoResubscribe: false,
    retryStrategy: () => (state === 'starting' ? null : RETRY_MS),
  });
  redis.on('pmessageBuffer', (_pattern, channel, record) => onRecord(channel.toString(), record));
  redis.on('error', (error) => {
    failure = error;
  });
  const subscribe = async (): Promise<void> => {
    await redis.psubscribe(...PATTERNS);
    if (state === 'stopped') return;
    state = 'up';
    log.info({ redis: address }, 'Bridge is listening');
  };

  try {
    await redis.connect();
    await subscribe();
  } catch (error) {
    redis.disconnect();
    throw new OperatorError(
      `Cannot subscribe to Redis at ${address}: ${messageOf(failure ?? error).replace(/\.$/, '')}. Start it, or correct FLEET_TELEMETRY_REDIS_URL.`,
    );
  }

  redis.on('close', () => {
    if (state !== 'up') return;
    state = 'down';
    log.warn({ redis: address }, 'Lost Redis; records sent before it is back are missed');
  });
  redis.on('ready', () => {
    subscribe().catch((error) => {
      if (state === 'stopped') return;
      log.warn({ redis: address, cause: messageOf(error) }, 'Cannot subscribe; retrying');
      redis.disconnect(true);
    });
  });
  return async () => {
    const wasUp = state === 'up';
    state = 'stopped';
    // The answer follows the records that are already on their way. Without one, there are none to wait for.
    if (wasUp) await redis.punsubscribe(...PATTERNS).catch(() => {});
    redis.disconnect();
  };
}
