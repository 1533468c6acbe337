import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createEnvironment } from '../../support/environment.js';
import { type Program, runVoltrail, spawnVoltrail } from '../../support/process.js';

type Env = Record<string, string>;

/** A fresh install, driven as its owner would drive it. Disposing of it ends its servers. */
export async function createInstall(create = createEnvironment) {
  const environment = await create();
  const { env } = environment;
  const servers: Program[] = [];
  return {
    env,
    topicBase: `${env.FLEET_TELEMETRY_TOPIC_BASE}`,
    async serve(settings: Env = {}) {
      const server = await spawnVoltrail({ ...env, ...settings });
      servers.push(server);
      return server;
    },
    run: (args: string[], settings: Env = {}) => runVoltrail({ ...env, LOG_LEVEL: '', ...settings }, args),
    async write(name: string, content: string | Buffer) {
      const path = join(`${env.DATA_DIR}`, name);
      await writeFile(path, content);
      return path;
    },
    async dispose() {
      await Promise.all(servers.map((server) => server.kill()));
      await environment.dispose();
    },
  };
}

export type Install = Awaited<ReturnType<typeof createInstall>>;

/** An install that lasts for the current test. */
export async function useInstall(create = createEnvironment): Promise<Install> {
  const install = await createInstall(create);
  onTestFinished(install.dispose);
  return install;
}
