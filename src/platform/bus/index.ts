import type { Logger } from 'pino';
import { Bus } from './bus.js';

export { Bus, defineTopic, restored, resync, type Topic } from './bus.js';

export async function openBus(redisUrl: string | undefined, installId: string, log: Logger): Promise<Bus> {
  if (!redisUrl) return new Bus(log);
  const { RedisBus } = await import('./redis-bus.js');
  return new RedisBus(redisUrl, installId, log).connect();
}
