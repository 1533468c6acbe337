import { rootRouter } from '../api/router.js';
import { startServer } from '../api/server.js';
import type { Application } from './modules.js';
import { watchRestores } from './restore-watch.js';
import { type Basics, openApplication } from './services.js';
import type { Storage } from './storage.js';
import { serveTasks } from './tasks/remote.js';
import type { Teardown } from './teardown.js';

export interface App extends Application {
  url: string;
  mqttUrl: string;
  /** Stops taking work, finishes what was taken, and closes the database last. */
  stop(): Promise<void>;
}

/** Starts the broker, the API and the background work on storage that is open. `first` runs before any of them. */
export async function startServing(
  basics: Basics,
  { db, lock }: Storage,
  teardown: Teardown,
  first?: (services: App['services']) => Promise<void>,
): Promise<App> {
  const { services, modules } = await openApplication(basics, db, teardown, true);
  const { mqtt, offers, queue, scheduler } = services;
  await first?.(services);
  await watchRestores({ services, modules });

  await mqtt.start();
  teardown.add(() => mqtt.stop());
  const server = await startServer(services, { router: rootRouter(offers), checks: offers.healthChecks });
  teardown.add(() => server.close());
  if (lock) teardown.add(serveTasks(lock, services));

  queue.start(modules.flatMap(({ jobs = [] }) => jobs));
  for (const job of modules.flatMap(({ recurring = [] }) => recurring)) if (job) scheduler.start(job);
  return { services, modules, url: server.url, mqttUrl: mqtt.url, stop: () => teardown.run() };
}
