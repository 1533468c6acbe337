import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { SECOND } from '../../../src/domain/time.js';
import { startProvider } from '../ai-providers.js';
import { restClient } from '../app.js';
import type { ManualClock } from '../clock.js';
import { launch } from '../process.js';
import { SETTINGS } from './fixture.js';
import { startOutside } from './outside.js';

/** Runs a built checkout's server in this process. All that depends on that release's inside is in this file. */
export async function startRelease(checkout: string, clock: ManualClock, vins: string[]) {
  const load = (path: string) => import(pathToFileURL(join(checkout, 'dist', path)).href);
  const { startApp } = await load('cli/app.js');
  const { parseConfig } = await load('platform/config/index.js');
  const { createLogger } = await load('platform/logger.js');
  const { SimulatedCar, startVendorSimulator } = await load('simulator/index.js');

  const cars = vins.map(
    (vin, seed) =>
      new SimulatedCar({ vin, name: `Car ${seed + 1}`, seed, now: clock.now(), routine: 'idle' }),
  );
  const tesla = await startVendorSimulator({ clock, cars });
  tesla.registerPartner();
  for (const vin of vins) tesla.pair(vin);
  const outside = await startOutside();
  const model = await startProvider('openai');
  const env = {
    ...SETTINGS,
    ...outside.env,
    ...tesla.env,
    ...model.env,
    DATA_DIR: await mkdtemp(join(tmpdir(), 'voltrail-fixture-')),
    PORT: '0',
    MQTT_PORT: '0',
    LOG_LEVEL: 'error',
    VENDOR_REDIRECT_URI: 'http://localhost/api/v1/auth/callback',
    FLEET_TELEMETRY_HOST: 'telemetry.example.com',
    FLEET_TELEMETRY_CA_FILE: tesla.env.VEHICLE_COMMAND_PROXY_CA_FILE,
    AI_DAILY_BUDGET_USD: '5',
    AI_INPUT_USD_PER_MTOK: '1',
    AI_OUTPUT_USD_PER_MTOK: '4',
  };
  const start = (changes = {}) => {
    const config = parseConfig({ ...env, ...changes });
    return startApp({ config, clock, log: createLogger(config, process.stderr) });
  };
  let app = await start();

  /** A client that gives the reply's body, and throws on a refusal. */
  function as(user: string) {
    const headers = { [SETTINGS.FORWARD_AUTH_HEADER]: user };
    const { request } = restClient(() => app.url, headers);
    const call = (method: string) => async (path: string, input?: unknown) => {
      const { status, body } = await request(method, path, input);
      if (status >= 400) throw new Error(`${method} ${path} gave ${status}: ${JSON.stringify(body)}`);
      return body;
    };
    return {
      request,
      get: call('GET'),
      post: call('POST'),
      put: call('PUT'),
      delete: call('DELETE'),
      async upload(name: string, body: string) {
        const url = `${app.url}/api/v1/export/jobs/import?${new URLSearchParams({ name })}`;
        const type = { 'content-type': 'application/octet-stream' };
        const response = await fetch(url, { method: 'POST', headers: { ...headers, ...type }, body });
        if (!response.ok) throw new Error(`${name} was refused: ${await response.text()}`);
        return response.json();
      },
    };
  }

  const sql = (text: string) => app.services.db.query(text);

  return {
    env,
    clock,
    tesla,
    model,
    as,
    sql,
    url: (): string => app.url,
    /** Lets time pass until the SQL condition holds. */
    async until(condition: string, step = SECOND) {
      for (let tries = 0; !(await sql(`select ${condition} as holds`))[0].holds; tries++) {
        if (tries === 600) throw new Error(`This never came true: ${condition}`);
        clock.advance(step);
        await delay(100);
      }
    },
    computeHistory: (): Promise<void> => app.services.worker.drain(),
    /** The API goes on answering, and whatever it queues stays waiting. */
    stopBackgroundWork: (): Promise<void> => app.services.jobs.stop(),
    async restart(changes: Record<string, string> = {}) {
      await app.stop();
      app = await start(changes);
    },
    async command(...args: string[]) {
      const program = launch(process.execPath, [join(checkout, 'bin/voltrail.js'), ...args], {
        env,
        cwd: env.DATA_DIR,
      });
      if ((await program.exited).code !== 0) throw new Error(`${args[0]} failed:\n${program.output()}`);
    },
    stop: (): Promise<void> => app.stop(),
    async dispose() {
      await app.stop();
      await Promise.all([tesla.close(), outside.close(), model.stop()]);
      await rm(env.DATA_DIR, { recursive: true, force: true });
    },
  };
}

export type Release = Awaited<ReturnType<typeof startRelease>>;
