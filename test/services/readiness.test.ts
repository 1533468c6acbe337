import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, valuesOf } from '../e2e/support/api.js';
import { createInstall, type Install } from '../e2e/support/install.js';
import { COUNTER, publish, reading, VIN } from '../e2e/support/stream.js';
import type { VoltrailProcess } from '../support/process.js';
import { type Server, startMosquitto, startPostgres, startRedis } from '../support/servers.js';

const PARTS = ['cache', 'mqtt', 'database'] as const;

// Servers of its own, because it stops them.
let servers: Record<(typeof PARTS)[number], Server>;
let install: Install;
let voltrail: VoltrailProcess;

beforeAll(async () => {
  const [database, mqtt, cache] = await Promise.all([startPostgres(), startMosquitto(), startRedis()]);
  servers = { database, mqtt, cache };
  install = await createInstall();
  voltrail = await install.serve({ DATABASE_URL: database.url, MQTT_URL: mqtt.url, REDIS_URL: cache.url });
});

afterAll(async () => {
  await install?.dispose();
  await Promise.all(Object.values(servers ?? {}).map((server) => server.stop()));
});

async function probe(path: string) {
  const response = await fetch(voltrail.url + path);
  return { status: response.status, body: (await response.json()) as { error?: string } };
}

test.for(PARTS)('/readyz names the stopped %s, and recovers with it', async (part) => {
  await eventually(async () => expect((await probe('/readyz')).status).toBe(200));

  await servers[part].stop();
  try {
    await eventually(async () => {
      const { status, body } = await probe('/readyz');
      expect(status).toBe(503);
      expect(PARTS.filter((name) => body.error?.includes(`${name} is down`))).toEqual([part]);
    });
    expect((await probe('/healthz')).status).toBe(200);
  } finally {
    await servers[part].start();
  }

  await eventually(async () => expect((await probe('/readyz')).status).toBe(200));
  const value = PARTS.indexOf(part);
  await publish(servers.mqtt.url, install.topicBase, [reading(value)]);
  await eventually(async () => expect(await valuesOf(voltrail.url, VIN, COUNTER)).toContain(value));
});
