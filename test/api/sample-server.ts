import { once } from 'node:events';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { AnyTRPCRouter } from '@trpc/server';
import { Registry } from 'prom-client';
import { onTestFinished } from 'vitest';
import { startServer } from '../../src/api/server.js';
import type { Clock } from '../../src/platform/clock.js';
import { parseConfig } from '../../src/platform/config/index.js';
import { createLogger } from '../../src/platform/logger.js';
import type { HealthCheck } from '../../src/platform/platform.js';
import type { Call } from '../../src/platform/procedure/index.js';
import { admitAll } from './fake-gate.js';
import { sampleRouter } from './sample-router.js';

/** The sample router behind a gate that admits all, closed when the test ends. */
export async function serveSamples(
  settings: Record<string, string> = {},
  checks: HealthCheck[] = [],
  router: AnyTRPCRouter = sampleRouter,
) {
  const config = parseConfig({ PORT: '0', LOG_LEVEL: 'debug', ...settings });
  const logs: string[] = [];
  const calls: Call[] = [];
  const sleepers: (() => void)[] = [];
  const clock: Clock = { now: () => 0, sleep: () => new Promise((resolve) => sleepers.push(resolve)) };
  const gate = admitAll((call) => calls.push(call));
  const log = createLogger(config, { write: (line) => logs.push(line) });
  const https = { ports: { async start() {}, async stop() {} } };
  const services = { config, log, clock, gate, https, metrics: new Registry() };
  const server = await startServer(services, { router, checks });
  onTestFinished(() => server.close());

  const api = `${server.url}/api/v1`;
  return {
    ...server,
    api,
    logs,
    calls,
    sleepers,
    errorLogs: () => logs.filter((line) => JSON.parse(line).level === 'error'),
    socketUrl: (path: string) => api.replace('http', 'ws') + path,
    async send(route: string, body?: string | Buffer, headers: Record<string, string> = {}) {
      const [method, path] = route.split(' ');
      const response = await open(api + path, { method, headers }, body);
      return {
        status: response.statusCode,
        headers: response.headers,
        body: JSON.parse(await text(response)),
      };
    },
  };
}

/** Node's own client, since fetch will not send every header, and reads ahead. */
export async function open(url: string, options: RequestOptions = {}, body?: string | Buffer) {
  const [response] = await once(request(url, options).end(body), 'response');
  return response as IncomingMessage;
}

/** Gives what the stream has said so far. */
export function listenTo(response: IncomingMessage) {
  let said = '';
  response.on('data', (chunk) => {
    said += chunk;
  });
  return () => said;
}
