import { appRouter } from '../api/router.js';
import { startServer } from '../api/server.js';
import { checkSchema, listMigrations } from '../platform/database/index.js';
import type { HealthCheck, Services } from '../platform/services.js';
import { type MqttLink, startMqtt } from '../signals/mqtt/index.js';
import { startBackgroundWork } from './background.js';
import { type Basics, createServices } from './services.js';
import { openStorage } from './storage.js';
import { serveTasks } from './tasks/remote.js';
import { Teardown } from './teardown.js';

export interface App {
  services: Services;
  url: string;
  mqttUrl: string;
  /** Stops taking work, finishes what was taken, and closes the database last. */
  stop(): Promise<void>;
}

function healthChecks({ db, bus }: Services, mqtt: MqttLink): HealthCheck[] {
  const newestSchema = listMigrations().length;
  return [
    { name: 'database', check: () => db.check() },
    { name: 'schema', check: () => checkSchema(db, newestSchema) },
    { name: 'cache', check: () => bus.check() },
    { name: 'mqtt', check: () => mqtt.check() },
  ];
}

export function startApp(basics: Basics): Promise<App> {
  const teardown = new Teardown();
  return teardown.guard(async () => {
    const { db, lock } = await openStorage(basics.config, basics.log, teardown);
    const services = await createServices(basics, db, teardown);

    const mqtt = await startMqtt(services, services.intake);
    teardown.add(() => mqtt.stop());
    const server = await startServer(services, { router: appRouter, checks: healthChecks(services, mqtt) });
    teardown.add(() => server.close());
    if (lock) teardown.add(serveTasks(lock, services));

    startBackgroundWork(services);
    return { services, url: server.url, mqttUrl: mqtt.url, stop: () => teardown.run() };
  });
}
