import { listProcedures } from '../api/procedures.js';
import { appRouter } from '../api/router.js';
import { startServer } from '../api/server.js';
import { noteMode } from '../features/accounts/access/users.js';
import { checkSchema, listMigrations } from '../platform/database/index.js';
import type { HealthCheck, Services } from '../platform/services.js';
import { type MqttLink, startMqtt } from '../signals/mqtt/index.js';
import type { App } from './app.js';
import { startBackgroundWork } from './background.js';
import { watchRestores } from './restore-watch.js';
import { type Basics, createServices } from './services.js';
import type { Storage } from './storage.js';
import { serveTasks } from './tasks/remote.js';
import type { Teardown } from './teardown.js';

function healthChecks({ db, bus }: Services, mqtt: MqttLink): HealthCheck[] {
  const newestSchema = listMigrations().length;
  return [
    { name: 'database', check: () => db.check() },
    { name: 'schema', check: () => checkSchema(db, newestSchema) },
    { name: 'cache', check: () => bus.check() },
    { name: 'mqtt', check: () => mqtt.check() },
  ];
}

/** Starts the broker, the API and the background work on storage that is open. */
export async function startServing(basics: Basics, { db, lock }: Storage, teardown: Teardown): Promise<App> {
  const services = await createServices(basics, db, teardown);
  services.tools.adopt(listProcedures(appRouter));
  await noteMode(services);
  await watchRestores(services);

  const mqtt = await startMqtt(services, services.intake);
  teardown.add(() => mqtt.stop());
  services.mqtt = mqtt;
  services.healthChecks.push(...healthChecks(services, mqtt));
  const server = await startServer(services, { router: appRouter, checks: services.healthChecks });
  teardown.add(() => server.close());
  if (lock) teardown.add(serveTasks(lock, services));

  startBackgroundWork(services);
  return { services, url: server.url, mqttUrl: mqtt.url, stop: () => teardown.run() };
}
