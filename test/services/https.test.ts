import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE, toMicros } from '../../src/domain/time.js';
import { systemClock } from '../../src/platform/clock.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { BEHIND_LOGIN, BUILT_IN, DOMAIN, fetchAt, OWNER } from '../support/https.js';
import { type Pebble, startPebble } from '../support/pebble.js';
import { freePort } from '../support/servers.js';

let pebble: Pebble;
beforeAll(async () => {
  pebble = await startPebble();
});
beforeEach(() => pebble.resolveTo('127.0.0.1'));
afterAll(() => pebble.stop());

async function start(env: Record<string, string> = {}, clock = new ManualClock(systemClock.now())) {
  const app = await startApp({ env: { ...BEHIND_LOGIN, ...pebble.env, ...env }, clock });
  onTestFinished(() => app.stop());
  return { app, clock, owner: app.with(OWNER) };
}

/** The status once whatever is due has been done. */
async function settled(app: TestApp) {
  await app.runJob('https-certificate');
  return (await app.with(OWNER).get('/https')).body;
}

const ordersPlaced = () => pebble.output().split('Added order').length - 1;
const served = (path = '/healthz', port = pebble.httpsPort) => fetchAt(port, path, { ca: pebble.root });

test('gets a certificate, keeps it when a renewal fails, and swaps in the next with no restart', async () => {
  const { app, clock, owner } = await start();
  expect((await owner.put('/https', { ...BUILT_IN, email: 'owner@voltrail.test' })).status).toBe(200);
  const { state, problem, certificate } = await settled(app);
  expect({ state, problem }).toEqual({ state: 'ready', problem: null });
  const first = await served();
  expect(first.status).toBe(200);

  await owner.post('/dev-tools/generate-keypair', {});
  const key = await served('/.well-known/appspecific/com.tesla.3p.public-key.pem');
  expect(key.body).toContain('BEGIN PUBLIC KEY');
  expect((await served('/api/v1/vehicles')).status).toBe(401);

  const placed = ordersPlaced();
  await app.restart();
  await owner.post('/https/retry');
  await settled(app);
  expect([ordersPlaced(), (await served()).serial]).toEqual([placed, first.serial]);

  await pebble.resolveTo('');
  clock.advance(toMicros(certificate.expires_at) - 10 * DAY - clock.now());
  expect(await settled(app)).toMatchObject({
    state: 'ready',
    problem: { cause: 'dns', message: expect.stringContaining(`${DOMAIN} has no usable DNS record`) },
    certificate: { expiring: true },
  });
  expect((await served()).serial).toBe(first.serial);
  await app.runJob('https-ports');
  expect(app.logLines.join()).toContain('The certificate for HTTPS is running out');

  await pebble.resolveTo('127.0.0.1');
  clock.advance(15 * MINUTE);
  expect(await settled(app)).toMatchObject({ state: 'ready', problem: null });
  expect((await served()).serial).not.toBe(first.serial);
  // By this clock the new one is due as well, which must not start a loop.
  await settled(app);
  expect(ordersPlaced()).toBe(placed + 2);
  expect(app.logLines.join()).not.toContain('PRIVATE KEY');
});

test('names the port at fault, and stays within five failed validations an hour across a restart', async () => {
  const port = await freePort();
  const { app, clock, owner } = await start({ HTTP_LISTEN: `127.0.0.1:${port}` });
  const before = ordersPlaced();
  await owner.put('/https', BUILT_IN);
  expect(await settled(app)).toMatchObject({
    state: 'failed',
    problem: { cause: 'port_closed', message: expect.stringContaining(`port 80 to port ${port}`) },
    retry_allowed_at: null,
  });
  await app.restart();
  await settled(app);
  expect(ordersPlaced()).toBe(before + 1);

  const stranger = createServer((_request, response) => response.end('A router'));
  await once(stranger.listen(pebble.httpPort, '127.0.0.1'), 'listening');
  for (let attempt = 0; attempt < 3; attempt++) {
    await owner.post('/https/retry');
    expect((await settled(app)).problem.cause).toBe('other_server');
  }
  await once(stranger.close(), 'close');

  await app.restart({ HTTP_LISTEN: pebble.env.HTTP_LISTEN });
  const refused = await owner.post('/https/retry');
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '3600']);
  await owner.put('/https', BUILT_IN);
  await settled(app);
  expect(ordersPlaced()).toBe(before + 4);
  clock.advance(HOUR);
  expect((await owner.post('/https/retry')).status).toBe(200);
  expect((await settled(app)).state).toBe('ready');
});

test('one replica orders, another answers the challenge, and both serve the certificate', async () => {
  const [http, https] = [await freePort(), await freePort()];
  const shared = { ENCRYPTION_KEY: Buffer.alloc(32, 7).toString('base64') };
  const { app, clock, owner } = await start(shared);
  const { DATABASE_URL = '' } = app.env;
  const elsewhere = { HTTP_LISTEN: `127.0.0.1:${http}`, HTTPS_LISTEN: `127.0.0.1:${https}` };
  // With no bus between them, and their clock still, the first replica learns only what the test tells it.
  const other = await start({ ...shared, ...elsewhere, DATABASE_URL, REDIS_URL: '', MQTT_URL: '' }, clock);
  const before = ordersPlaced();
  await other.app.services.storedConfig.load();
  await other.app.services.leases.acquire('certificate-order', HOUR);
  await owner.put('/https', BUILT_IN);
  expect((await settled(app)).state).toBe('ordering');
  expect(ordersPlaced()).toBe(before);

  await other.app.services.storedConfig.load();
  expect((await settled(other.app)).state).toBe('ready');
  await app.runJob('https-ports');
  expect((await served()).serial).toBe((await served('/healthz', https)).serial);
  await settled(app);
  expect(ordersPlaced()).toBe(before + 1);
});
