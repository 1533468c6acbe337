import { rootRouter } from '../api/router.js';
import { startServer } from '../api/server.js';
import { HOUR, SECOND } from '../domain/time.js';
import { announceRestore } from '../features/transfer/index.js';
import { readGeneration } from '../platform/backup/index.js';
import { restored } from '../platform/bus/index.js';
import type { Application } from './modules.js';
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

/** Notices a restore, by this process or another, and does for the new data what a start would have done. */
async function watchRestores({ services, modules }: Application): Promise<void> {
  const { db, scheduler } = services;
  let seen = await readGeneration(db);
  scheduler.start({
    name: 'restore-watch',
    every: db.embedded ? HOUR : SECOND,
    wakeOn: [restored],
    run: async () => {
      const current = await readGeneration(db);
      if (current === seen) return;
      announceRestore(services);
      await services.storedConfig.load();
      for (const module of modules) await module.prepare?.(true);
      seen = current;
    },
  });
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
  for (const module of modules) await module.start?.();
  const server = await startServer(services, { router: rootRouter(offers), checks: offers.healthChecks });
  teardown.add(() => server.close());
  await services.firstAdmin.announce(server.url);
  if (lock) teardown.add(serveTasks(lock, services));

  queue.start(modules.flatMap(({ jobs = [] }) => jobs));
  for (const job of modules.flatMap(({ recurring = [] }) => recurring)) if (job) scheduler.start(job);
  return { services, modules, url: server.url, mqttUrl: mqtt.url, stop: () => teardown.run() };
}
