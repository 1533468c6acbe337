import { SECOND } from '../../../domain/time.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import type { Needs } from '../needs.js';
import { Connection } from './connection.js';
import { Publisher, type PublisherNeeds } from './publisher.js';
import { Topics } from './topics.js';

/** Publishes from one replica. The others, and one that lost its broker, try again every few seconds. */
export function homeAssistantJob(needs: PublisherNeeds & Needs<'config' | 'clock' | 'mqtt'>): RecurringJob {
  async function run(stopping: AbortSignal): Promise<void> {
    const topics = new Topics(needs.config);
    const connection = await Connection.open(needs, topics);
    const publisher = new Publisher(needs, topics, connection);
    stopping.addEventListener('abort', () => connection.hurry());
    try {
      await connection.subscribe();
      while (!stopping.aborted) {
        await publisher.pass();
        await needs.clock.sleep(SECOND, stopping);
      }
    } finally {
      publisher.stop();
      await connection.close();
    }
  }
  return { name: 'home-assistant', every: 3 * SECOND, exclusive: true, run };
}
