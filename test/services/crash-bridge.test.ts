import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn } from '../../scripts/project.js';
import { eventually, valuesOf } from '../e2e/support/api.js';
import { useInstall } from '../e2e/support/install.js';
import { COUNTER, range, reading, VIN } from '../e2e/support/stream.js';
import { createEmbeddedEnvironment, createEnvironment } from '../support/environment.js';
import { launchVoltrail } from '../support/process.js';
import { freePort, startRedis } from '../support/servers.js';

/** The vendor's telemetry server, as the bridge sees it: records on Redis channels. */
async function startVendor() {
  const server = await startRedis();
  const redis = new Redis(server.url);
  onTestFinished(async () => {
    redis.disconnect();
    await server.stop();
  });
  const send = (index: number) => {
    const data = [{ key: COUNTER, value: { intValue: index } }];
    return redis.publish(
      `tesla_V_{${VIN}}`,
      JSON.stringify({ vin: VIN, createdAt: reading(index).ts, data }),
    );
  };
  return {
    url: server.url,
    /** Redis drops what nobody listens to, so each record is repeated until the bridge is there. */
    async send(indexes: number[]) {
      for (const index of indexes) await eventually(async () => expect(await send(index)).toBeGreaterThan(0));
    },
  };
}

async function startBridge(settings: Record<string, string>) {
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-bridge-'));
  const start = () => launchVoltrail({ ...settings, DATA_DIR }, ['bridge']);
  let program = start();
  onTestFinished(async () => {
    await program.kill();
    await rm(DATA_DIR, { recursive: true });
  });
  return {
    async spooled() {
      const files = filesIn(DATA_DIR).map((name) => readFile(join(DATA_DIR, name), 'utf8'));
      return (await Promise.all(files)).join('');
    },
    async crash() {
      await program.kill();
      program = start();
    },
  };
}

async function startAll(create: typeof createEnvironment) {
  const [install, vendor] = [await useInstall(create), await startVendor()];
  const MQTT_PORT = `${await freePort()}`;
  const serve = () => install.serve({ MQTT_PORT });
  const server = await serve();
  const bridge = await startBridge({
    FLEET_TELEMETRY_REDIS_URL: vendor.url,
    FLEET_TELEMETRY_TOPIC_BASE: install.topicBase,
    MQTT_URL: server.mqttUrl,
  });
  return { vendor, bridge, server, serve };
}

function expectCounted(url: string, total: number) {
  return eventually(async () => expect(await valuesOf(url, VIN, COUNTER)).toEqual(range(0, total)));
}

test.for([
  ['the embedded broker', createEmbeddedEnvironment],
  ['Mosquitto', createEnvironment],
] as const)('through %s, what the bridge gets while Voltrail is down arrives once', async ([, create]) => {
  const { vendor, server, serve } = await startAll(create);
  await vendor.send(range(0, 100));
  await expectCounted(server.url, 100);

  await vendor.send(range(100, 200));
  await server.kill();
  // More than Mosquitto would queue by default.
  await vendor.send(range(200, 1500));

  await expectCounted((await serve()).url, 1500);
});

test('the spool outlives kill -9 of the bridge while Voltrail is down', async () => {
  const { vendor, bridge, server, serve } = await startAll(createEmbeddedEnvironment);
  await server.kill();
  await vendor.send(range(0, 300));
  await eventually(async () => expect(await bridge.spooled()).toContain(reading(299).ts.slice(0, 19)));

  await bridge.crash();
  await vendor.send(range(300, 400));

  await expectCounted((await serve()).url, 400);
});
