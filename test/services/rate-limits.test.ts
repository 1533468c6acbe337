import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../support/app.js';
import { type Server, startRedis } from '../support/servers.js';

// A Redis of its own, because it stops it.
let redis: Server;
let first: TestApp;
let second: TestApp;

beforeAll(async () => {
  redis = await startRedis();
  first = await startApp({
    env: { REDIS_URL: redis.url, RATE_LIMIT_PER_MIN: '3', TRUSTED_PROXIES: '127.0.0.1' },
  });
  second = await startApp({ env: first.env });
});

afterAll(async () => {
  await second?.stop();
  await first?.stop();
  await redis?.stop();
});

async function statuses(address: string, replicas: TestApp[]) {
  const found: number[] = [];
  for (const replica of replicas) {
    found.push((await replica.with({ 'x-forwarded-for': address }).get('/drives')).status);
  }
  return found;
}

test('two replicas share one budget', async () => {
  expect(await statuses('192.0.2.1', [first, second, first, second, first])).toEqual([
    200, 200, 200, 429, 429,
  ]);
});

test('without Redis a replica limits by itself, and shares again once it is back', async () => {
  await redis.stop();
  expect(await statuses('192.0.2.2', [first, first, first, first, second])).toEqual([
    200, 200, 200, 429, 200,
  ]);

  await redis.start();
  await expect
    .poll(() => [first, second].map(({ services }) => services.bus.redis?.status))
    .toEqual(['ready', 'ready']);
  expect(await statuses('192.0.2.3', [first, second, first, second])).toEqual([200, 200, 200, 429]);
});
