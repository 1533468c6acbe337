import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { RateLimiter } from '../../../src/features/accounts/rate-limits/limiter.js';
import { networkOf } from '../../../src/features/accounts/rate-limits/network.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import { type Call, can, type ProcedureMeta } from '../../../src/platform/procedure/index.js';
import { startApp, type TestApp } from '../../support/app.js';

const LIMIT = 5;
const VEHICLES = 40;
let app: TestApp;
let clients = 0;
let headers: Record<string, string>;

beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: String(LIMIT), TRUSTED_PROXIES: '127.0.0.1' } });
  await app.ingest(
    Array.from({ length: VEHICLES }, (_, index) => ({
      vin: `5YJ3E1EA7KF${100_000 + index}`,
      field: 'Soc',
      value: 50,
      ts: '2026-03-02T06:00:00Z',
    })),
  );
});
beforeEach(() => {
  headers = { 'x-forwarded-for': `192.0.2.${++clients}` };
});
afterEach(() => void vi.useRealTimers());
afterAll(() => app?.stop());

const times = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index));
const graphql = (query: string) => app.with(headers).post('/graphql', { query });

function expectRetryAfter(reply: { headers: Headers }) {
  expect(Number(reply.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(Number(reply.headers.get('retry-after'))).toBeLessThanOrEqual(60);
}

test('REST refuses the call after the limit, and only for that address', async () => {
  const client = app.with(headers);
  for (let call = 0; call < LIMIT; call++) expect((await client.get('/drives')).status).toBe(200);
  const refused = await client.get('/drives');
  expect(refused).toMatchObject({ status: 429, body: { code: 'RATE_LIMITED' } });
  expectRetryAfter(refused);
  expect((await app.get('/drives')).status).toBe(200);
});

test('each member of a tRPC batch counts, and another error does not hide Retry-After', async () => {
  const paths = ['drives.get', ...times(LIMIT + 1, () => 'drives.list')];
  const reply = await app.with(headers).get(`/trpc/${paths.join()}?batch=1`);
  const refused = reply.body.filter(
    (member: { error?: { data: { code: string } } }) => member.error?.data.code === 'RATE_LIMITED',
  );
  expect(refused).toHaveLength(2);
  expect(refused[0].error.data.retry_after_s).toBeGreaterThan(0);
  expectRetryAfter(reply);
});

test('each GraphQL alias counts', async () => {
  const reply = await graphql(`{ ${times(LIMIT + 1, (index) => `a${index}: drives { id }`).join(' ')} }`);
  expect(reply.body.errors).toMatchObject([{ extensions: { code: 'RATE_LIMITED', status: 429 } }]);
  expectRetryAfter(reply);
});

test('a relation counts once for all parents, and once more for each alias', async () => {
  const aliases = times(LIMIT, (index) => `a${index}: drives(limit: 1) { id }`);
  const { body } = await graphql(`{ vehicles { ${aliases.join(' ')} } }`);
  expect(body.data.vehicles).toEqual(Array(VEHICLES).fill({ a0: [], a1: [], a2: [], a3: [], a4: null }));
  expect(body.errors[0].extensions.code).toBe('RATE_LIMITED');
});

describe('budgets', () => {
  const limiter = (env: Record<string, string>) =>
    new RateLimiter({ ...app.services, config: parseConfig(env) });
  const call = (meta: Partial<ProcedureMeta>) => ({ ctx: {}, meta }) as Call;
  const read = call({ access: can.read() });
  const command = call({ access: can.command() });
  const limited = { code: 'RATE_LIMITED' };

  test('commands and scarce calls share a lower one, which leaves reads alone', async () => {
    const limits = limiter({ RATE_LIMIT_COMMANDS_PER_MIN: '2' });
    await limits.admit(command, '198.51.100.1');
    await limits.admit(call({ access: can.write(), scarce: true }), '198.51.100.1');
    await expect(limits.admit(command, '198.51.100.1')).rejects.toMatchObject(limited);
    await limits.admit(read, '198.51.100.1');
  });

  test('0 turns them off', async () => {
    const limits = limiter({ RATE_LIMIT_PER_MIN: '0', RATE_LIMIT_COMMANDS_PER_MIN: '0' });
    for (let calls = 0; calls < 50; calls++) {
      await expect(limits.admit(command, '198.51.100.2')).resolves.toBeUndefined();
    }
  });

  test('an IPv6 /64 is one client', async () => {
    const limits = limiter({ RATE_LIMIT_PER_MIN: '1' });
    await limits.admit(read, '2001:db8:0:1::1');
    await expect(limits.admit(read, '2001:DB8::1:a:b:c:d')).rejects.toMatchObject(limited);
    await limits.admit(read, '2001:db8:0:2::1');
    expect(networkOf('::ffff:192.0.2.7')).toBe('192.0.2.7');
  });

  // Redis expires keys by its own clock.
  test.skipIf(process.env.TEST_REDIS_URL)('a client that waits as told is admitted', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const limits = limiter({ RATE_LIMIT_PER_MIN: '1' });
    await limits.admit(read, '198.51.100.3');
    vi.setSystemTime(Date.now() + 20_000);
    await expect(limits.admit(read, '198.51.100.3')).rejects.toMatchObject({ retryAfterSeconds: 40 });
    vi.setSystemTime(Date.now() + 40_000);
    await limits.admit(read, '198.51.100.3');
  });
});
