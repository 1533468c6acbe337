import { createTRPCClient, httpSubscriptionLink } from '@trpc/client';
import { EventSource } from 'eventsource';
import { createClient } from 'graphql-ws';
import { connectAsync, type MqttClient } from 'mqtt';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import type { AppRouter } from '../../../src/api/router.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin, scenario } from '../../support/scenarios.js';

let app: TestApp;
let publisher: MqttClient;
beforeAll(async () => {
  app = await startApp();
  publisher = await connectAsync(app.mqttUrl);
});
afterAll(async () => {
  await publisher.endAsync();
  await app.stop();
});

const subscribers = async () =>
  Number(/^voltrail_subscribers (\d+)/m.exec(await app.services.metrics.metrics())?.[1]);

it('pushes an MQTT signal to SSE, graphql-ws and tRPC clients, and forgets them when they leave', async () => {
  const vin = newVin();
  await app.ingest([{ vin, field: 'Soc', value: 70, ts: '2026-03-02T06:00:00Z' }]);
  const id = await app.vehicleId(vin);
  const received: Record<string, unknown> = {};

  const sse = new EventSource(`${app.url}/api/v1/events`);
  sse.addEventListener('signal', ({ data }) => Object.assign(received, { sse: JSON.parse(data) }));
  const graphql = createClient({
    url: `${app.url.replace('http', 'ws')}/api/v1/graphql`,
    webSocketImpl: WebSocket,
  });
  const leaveGraphql = graphql.subscribe(
    { query: `subscription { signals(vehicleId: ${id}) { field value ts } }` },
    {
      next: ({ data }) => Object.assign(received, { graphql: data?.signals }),
      error: (error) => Object.assign(received, { error }),
      complete() {},
    },
  );
  const trpc = createTRPCClient<AppRouter>({
    links: [httpSubscriptionLink({ url: `${app.url}/api/v1/trpc`, EventSource })],
  }).events.signals.subscribe({ vehicle_id: id }, { onData: (trpc) => Object.assign(received, { trpc }) });
  await expect.poll(subscribers).toBe(3);

  const ts = '2026-03-02T06:00:01.000Z';
  const topic = `${app.env.FLEET_TELEMETRY_TOPIC_BASE}/${vin}/v/VehicleSpeed`;
  await publisher.publishAsync(topic, JSON.stringify({ value: 100, ts }), { qos: 1 });
  const signal = { field: 'VehicleSpeed', value: expect.closeTo(44.704), ts };
  await expect
    .poll(() => received)
    .toEqual({
      sse: { vehicle_id: id, ...signal },
      graphql: signal,
      trpc: { event: 'signal', vehicle_id: id, ...signal },
    });

  sse.close();
  leaveGraphql();
  trpc.unsubscribe();
  await expect.poll(subscribers).toBe(0);
  await graphql.dispose();
});

it('announces drives, charges and states', async () => {
  const sse = new EventSource(`${app.url}/api/v1/events`);
  const seen: Record<string, object[]> = { drive: [], charge: [], state: [] };
  for (const [name, events] of Object.entries(seen)) {
    sse.addEventListener(name, ({ data }) => events.push(JSON.parse(data)));
  }
  await new Promise((resolve) => sse.addEventListener('open', resolve));
  await app.ingest(scenario('road-trip', newVin()));

  await expect.poll(() => seen.drive).toEqual((await app.get('/drives')).body.toReversed());
  expect(seen.charge).toMatchObject([{ charger_type: 'dc' }]);
  expect(seen.state).toContainEqual(expect.objectContaining({ state: 'driving' }));
  sse.close();
});
