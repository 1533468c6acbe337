import type { TestProject } from 'vitest/node';
import { compile, isBuilt } from '../../scripts/compile.js';
import { createServerTemplate, databaseTemplate } from './environment.js';
import { startMosquitto, startPostgres, startRedis } from './servers.js';

declare module 'vitest' {
  interface ProvidedContext {
    onServices: boolean;
  }
}

const SERVERS = {
  TEST_DATABASE_URL: startPostgres,
  TEST_MQTT_URL: startMosquitto,
  TEST_REDIS_URL: startRedis,
};

export default async function setup(project: TestProject) {
  // The database's worker thread and the spawned commands run from dist/. A file that does not
  // compile fails only the tests that load it.
  if (!isBuilt()) compile();
  // Here, or each worker would make its own. A run of a few files leaves it to those that need it.
  if (!process.argv.some((argument) => argument.endsWith('.test.ts')) || process.argv.includes('--exclude')) {
    await databaseTemplate();
  }
  if (!project.getProvidedContext().onServices) return;

  const starts = await Promise.allSettled(
    Object.entries(SERVERS).map(async ([variable, start]) => {
      const server = await start();
      process.env[variable] = server.url;
      if (start === startPostgres) await createServerTemplate(server.url);
      return server;
    }),
  );
  const teardown = async () => {
    await Promise.all(starts.map((start) => start.status === 'fulfilled' && start.value.stop()));
  };
  const failure = starts.find((start) => start.status === 'rejected');
  if (!failure) return teardown;
  await teardown();
  throw failure.reason;
}
