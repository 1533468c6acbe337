import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { parseConfig } from '../../src/platform/config/index.js';
import { openTracing } from '../../src/platform/tracing.js';

async function exportOneSpan(env: Record<string, string>, status = 200) {
  const received: Record<string, unknown>[] = [];
  const collector = createServer(async (request, response) => {
    received.push({ url: request.url, ...request.headers, body: await text(request) });
    response.writeHead(status, { connection: 'close' }).end();
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  onTestFinished(() => void collector.close());
  const endpoint = `http://127.0.0.1:${(collector.address() as AddressInfo).port}/`;
  const config = parseConfig({ OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, ...env });
  const tracing = await openTracing(config, pino({ level: 'silent' }));
  tracing.tracer.startSpan('honk').end();
  await tracing.close();
  return received;
}

it.each([
  ['http/protobuf', 'application/x-protobuf'],
  ['http/json', 'application/json'],
])('sends waiting spans at shutdown over %s', async (protocol, type) => {
  const env = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_HEADERS: 'x-team=a%20b' };
  expect(await exportOneSpan(env)).toMatchObject([
    {
      url: '/v1/traces',
      'content-type': type,
      'x-team': 'a b',
      body: expect.stringMatching(/voltrail.*honk/s),
    },
  ]);
});

it('shuts down although the collector refuses', async () => {
  expect(await exportOneSpan({}, 400)).toHaveLength(1);
});

it('sends nothing when disabled or without an endpoint', async () => {
  expect(await exportOneSpan({ OTEL_SDK_DISABLED: 'true' })).toEqual([]);
  expect(await exportOneSpan({ OTEL_EXPORTER_OTLP_ENDPOINT: '' })).toEqual([]);
});
