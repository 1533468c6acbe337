import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import { root } from '../../scripts/project.js';
import { startApp as start } from '../../src/cli/app.js';
import type { App } from '../../src/cli/serving.js';
import { type Clock, systemClock } from '../../src/platform/clock.js';
import { parseConfig } from '../../src/platform/config/index.js';
import { createLogger } from '../../src/platform/logger.js';
import { createEnvironment } from './environment.js';

// While this module lives, V8 reuses its machine code for every embedded database that the process starts.
export const compiledEngine = await WebAssembly.compile(
  await readFile(join(root, 'node_modules/@electric-sql/pglite/dist/pglite.wasm')),
);

export interface AppOptions {
  env?: Record<string, string>;
  clock?: Clock;
  spanExporter?: SpanExporter;
}

export interface Reply {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: a test reads whatever the API answered
  body: any;
}

export interface RawSignal {
  vin: string;
  field: string;
  value: unknown;
  ts: string;
}

/** A REST client for paths under `/api/v1`. */
export function restClient(baseUrl: () => string, headers: Record<string, string> = {}) {
  const request = async (method: string, path: string, body?: unknown): Promise<Reply> => {
    const response = await fetch(`${baseUrl()}/api/v1${path}`, {
      method,
      redirect: 'manual',
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  };
  return {
    request,
    get: (path: string) => request('GET', path),
    post: (path: string, body?: unknown) => request('POST', path, body),
    put: (path: string, body?: unknown) => request('PUT', path, body),
    patch: (path: string, body?: unknown) => request('PATCH', path, body),
    delete: (path: string) => request('DELETE', path),
    graphql: async (query: string, variables?: object) =>
      (await request('POST', '/graphql', { query, variables })).body,
  };
}

/** The whole app in this process, on a fresh install: embedded, or on the servers of `test:services`. */
export async function startApp({ env: overrides, clock = systemClock, spanExporter }: AppOptions = {}) {
  const environment = await createEnvironment();
  const env = { ...environment.env, LOG_LEVEL: 'debug', ...overrides };
  const logLines: string[] = [];
  const launch = (): Promise<App> => {
    const config = parseConfig(env);
    return start({
      config,
      clock,
      spanExporter,
      log: createLogger(config, { write: (line) => void logLines.push(line) }),
    });
  };
  let app = await launch();
  const rest = restClient(() => app.url);

  return {
    ...rest,
    env: env as Record<string, string>,
    /** Everything the app has logged, as JSON lines. */
    logLines,
    get url() {
      return app.url;
    },
    get mqttUrl() {
      return app.mqttUrl;
    },
    get services() {
      return app.services;
    },
    get modules() {
      return app.modules;
    },
    /** A client that sends these headers. */
    with: (headers: Record<string, string>) => restClient(() => app.url, headers),
    /** A client that the login proxy has let in under this name. */
    as: (subject: string) => restClient(() => app.url, { 'x-forwarded-user': subject }),
    /** Sends signals in the vendor's units over HTTP, and waits for the history that follows. */
    async ingest(signals: RawSignal[], client = rest) {
      const { status, body } = await client.post('/telemetry/ingest', { signals });
      if (status !== 200 || body.rejected.length > 0)
        throw new Error(`Ingest failed: ${JSON.stringify(body)}`);
      await app.services.worker.drain();
      return body;
    },
    /** One run of a module's recurring job, with no lease. It also waits out the job's own run beside it. */
    async runJob(name: string) {
      const job = app.modules
        .flatMap(({ recurring = [] }) => recurring)
        .find((one) => one && one.name === name);
      if (!job) throw new Error(`No job is named ${name}.`);
      await job.run(new AbortController().signal);
      await app.services.scheduler.settled(name);
    },
    async vehicleId(vin: string) {
      const id = await app.services.registry.idOf(vin);
      if (id === undefined) throw new Error(`No vehicle has the VIN ${vin}.`);
      return id;
    },
    /** Stops and starts again on the same data, with these settings changed. */
    async restart(changes: Record<string, string> = {}, whileStopped?: () => Promise<void>) {
      await app.stop();
      Object.assign(env, changes);
      await whileStopped?.();
      app = await launch();
    },
    async stop() {
      await app.stop();
      await environment.dispose();
    },
  };
}

export type TestApp = Awaited<ReturnType<typeof startApp>>;
