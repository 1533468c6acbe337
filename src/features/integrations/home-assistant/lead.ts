import { SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { Connection } from './connection.js';
import { Publisher } from './publisher.js';
import { Topics } from './topics.js';

const LEASE = 'home-assistant';
const LEASE_SPAN = 15 * SECOND;

/** Publishes from one replica. The others, and one that lost its broker, try again every few seconds. */
export function startHomeAssistant(services: Services): void {
  const { config, scheduler } = services;
  if (!config.HOME_ASSISTANT_ENABLED && !config.TESLAMATE_MQTT_ENABLED) return;
  scheduler.start({
    name: 'home-assistant',
    every: 3 * SECOND,
    run: async (stopping) => {
      await services.leases.whileHolding(LEASE, LEASE_SPAN, () => publishWhileLeading(services, stopping));
    },
  });
}

async function publishWhileLeading(services: Services, stopping: AbortSignal): Promise<void> {
  const topics = new Topics(services.config);
  const connection = await Connection.open(services, topics);
  const publisher = new Publisher(services, topics, connection);
  const hurry = (): void => connection.hurry();
  stopping.addEventListener('abort', hurry);
  try {
    await connection.subscribe();
    // `whileHolding` does not tell when a replica that was frozen has lost the lease.
    while (!stopping.aborted && (await services.leases.acquire(LEASE, LEASE_SPAN))) {
      await publisher.pass();
      await services.clock.sleep(SECOND, stopping);
    }
  } finally {
    stopping.removeEventListener('abort', hurry);
    publisher.stop();
    await connection.close();
  }
}
