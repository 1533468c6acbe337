import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SECOND } from '../../../src/domain/time.js';
import { systemClock } from '../../../src/platform/clock.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { ManualClock } from '../../support/clock.js';
import { freePort } from '../../support/servers.js';
import { DOMAIN, type LinkedAppOptions, SIMULATED_VIN, startLinkedApp } from '../../support/tesla.js';

const UNSET = {
  VENDOR_CLIENT_ID: '',
  VENDOR_CLIENT_SECRET: '',
  VENDOR_REDIRECT_URI: '',
  VEHICLE_COMMAND_PROXY_URL: '',
  ENCRYPTION_KEY: '',
};

async function start({ env, ...options }: LinkedAppOptions = {}) {
  const port = await freePort();
  const linked = await startLinkedApp({
    ...options,
    env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', FLEET_TELEMETRY_PORT: String(port), ...env },
  });
  onTestFinished(linked.stop);
  const alice = linked.app.as('alice');
  await alice.get('/setup');
  const { VENDOR_CLIENT_ID: client_id, VENDOR_CLIENT_SECRET: client_secret } = linked.sim.env;
  return { ...linked, alice, port, credentials: { client_id, client_secret } };
}

const empty = (options: LinkedAppOptions = {}) =>
  start({ linked: false, paired: false, registered: false, ...options, env: { ...UNSET, ...options.env } });

const open = ({ body }) =>
  body.steps.filter(({ state }) => state === 'to_do' || state === 'waiting').map(({ name }) => name);

test('the application counts once Tesla has taken its secret and its key, in the region of the account', async () => {
  const { app, sim, alice, link, credentials } = await empty({ region: 'eu' });
  expect(open(await alice.get('/setup'))).toEqual(['way']);
  await alice.put('/https', { domain: DOMAIN });

  const wrong = await alice.put('/setup/application', { ...credentials, client_secret: 'mistyped' });
  expect(wrong).toMatchObject({ status: 400, body: { code: 'VENDOR_CREDENTIALS_REFUSED' } });
  expect((await alice.get('/setup')).body.install.application.client_id).toBeNull();
  const saved = await alice.put('/setup/application', credentials);
  expect(saved.body.install.application.redirect_uri).toBe(`https://${DOMAIN}/api/v1/auth/callback`);
  expect(JSON.stringify(saved.body)).not.toContain(credentials.client_secret);

  expect((await alice.post('/setup/register')).body.error).toContain("could not fetch Voltrail's key");
  const { fingerprint } = (await alice.get('/devtools/public-key-status')).body;
  sim.resolveDomain(DOMAIN, app.url);
  expect(open(await alice.post('/setup/register'))[0]).toBe('sealing_key');
  expect((await alice.get('/devtools/public-key-status')).body.fingerprint).toBe(fingerprint);

  const { content } = (await alice.post('/setup/sealing-key')).body;
  expect(content).toBe(await readFile(join(app.services.config.DATA_DIR, 'sealing.key'), 'utf8'));
  const audit = JSON.stringify((await alice.get('/system/audit')).body);
  expect([audit.includes('setup.saveSealingKey'), audit.includes(content.trim())]).toEqual([true, false]);

  // Outside set-up, nothing registers unasked.
  expect((await link()).body.code).toBe('VENDOR_PARTNER_NOT_REGISTERED');
  expect(open(await alice.post('/setup/cars', {}))).toEqual(['pairing', 'streaming', 'signal']);
});

test('the environment wins, and its key is never handed out', async () => {
  const { alice } = await start({ env: { ENCRYPTION_KEY: generateKey() } });
  const { application, keys } = (await alice.get('/setup')).body.install;
  expect(application.from_environment).toEqual(['client_id', 'client_secret', 'redirect_uri', 'region']);
  expect(keys).toMatchObject({ sealed_by: 'environment', saved: false });
  expect((await alice.put('/setup/application', { client_id: 'other' })).body.code).toBe(
    'SET_IN_ENVIRONMENT',
  );
  expect((await alice.post('/setup/sealing-key')).body.content).toBeNull();
  expect((await alice.get('/setup')).body.install.keys.saved).toBe(true);
});

test('open mode says where the sealing key is, and does not hand it out', async () => {
  const { app } = await start({ direct: true, env: { FORWARD_AUTH_HEADER: '', ENCRYPTION_KEY: '' } });
  expect((await app.post('/setup/sealing-key')).body).toEqual({ filename: 'sealing.key', content: null });
  expect((await app.get('/setup')).body.install.keys).toMatchObject({
    file: join(app.services.config.DATA_DIR, 'sealing.key'),
    saved: true,
  });
});

test.each([true, false])(
  'an install that was set up by hand (direct: %s) has nothing left to do',
  async (direct) => {
    const { alice } = await start({ direct });
    const status = await alice.get('/setup');
    expect(open(status)).toEqual([]);
    expect(status.body.steps).toContainEqual({ name: direct ? 'streaming' : 'domain', state: 'optional' });
  },
);

test('a stream waits for pairing and starts with no page open, and polling asks Tesla once', async () => {
  const clock = new ManualClock(systemClock.now());
  const { app, sim, alice, port } = await start({ clock, direct: true, paired: false });
  const before = sim.requests.length;
  await app.runJob('stream-pairing');
  expect(sim.requests.slice(before)).toEqual([]);
  const waiting = await alice.post('/setup/streaming', {});
  expect(waiting.body.cars).toMatchObject([{ pairing: 'unpaired', stream: 'waits_for_pairing' }]);
  expect(app.services.carStream.port).toBe(port);
  const asked = sim.requests.length;
  for (let polls = 0; polls < 3; polls++) await alice.get('/setup');
  expect(sim.requests.slice(asked).filter(({ path }) => path.endsWith('fleet_status'))).toEqual([]);

  sim.pair(SIMULATED_VIN);
  await app.runJob('stream-pairing');
  expect((await alice.get('/setup')).body.cars).toMatchObject([{ pairing: 'paired', stream: 'on' }]);

  const left = open(await alice.get('/setup'));
  await alice.post('/settings/suspend-api', { suspended: true });
  clock.advance(10 * SECOND);
  const suspended = await alice.get('/setup');
  expect([suspended.body.suspended, open(suspended)]).toEqual([true, left]);
});

test('a port that is taken is told, stops no start, and opens once it is free', async () => {
  const { app, alice, port } = await start({ direct: true });
  const other = createServer().listen(port, '0.0.0.0');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const started = await alice.post('/setup/streaming', {});
  expect([started.body.streaming.port_problem, open(started)]).toEqual([
    'taken',
    expect.arrayContaining(['streaming']),
  ]);
  await expect(app.services.streamListener.start()).resolves.toBeUndefined();
  expect((await fetch(`${app.url}/readyz`)).status).toBe(200);

  await once(other.close(), 'close');
  expect((await alice.post('/setup/streaming', {})).body.streaming.port_problem).toBeNull();
  expect(app.services.carStream.port).toBe(port);
});

test("a member has only their own account's steps, and cannot open the port", async () => {
  const { app, link } = await start({ direct: true, linked: false });
  await app.as('alice').put('/setup/way', { way: 'own' });
  const bob = app.as('bob');
  const status = await bob.get('/setup');
  expect([status.body.install, open(status)]).toEqual([null, ['account', 'pairing', 'streaming', 'signal']]);
  await link(bob);
  expect(open(await bob.get('/setup'))).toEqual(['streaming', 'signal']);
  expect((await bob.post('/setup/streaming', {})).body.code).toBe('STREAMING_IS_OFF');
  expect((await app.as('alice').post('/setup/streaming', {})).body.cars).toEqual([]);
  expect((await bob.get('/setup')).body.cars).toMatchObject([{ stream: 'not_asked' }]);
  expect((await bob.post('/setup/streaming', {})).body.cars).toMatchObject([{ stream: 'on' }]);
});

test('a deleted car comes back only when that is asked for', async () => {
  const { app, alice } = await start();
  await alice.delete(`/vehicles/${await app.vehicleId(SIMULATED_VIN)}`);
  expect((await alice.post('/setup/cars', {})).body.cars).toEqual([]);
  expect((await alice.post('/setup/cars', { revive: true })).body.cars).toHaveLength(1);
});

test.each([
  ['error=access_denied', 'refused'],
  ['code=a&state=spent', 'stale'],
])('the callback with %s sends a browser back as %s, and gives others JSON', async (query, outcome) => {
  const { app } = await start({ linked: false });
  const url = `${app.url}/api/v1/auth/callback?${query}`;
  const page = await fetch(url, { headers: { accept: 'text/html' }, redirect: 'manual' });
  expect(page.headers.get('location')).toBe(`/setup?outcome=${outcome}`);
  expect(await app.get(`/auth/callback?${query}`)).toMatchObject({
    status: 400,
    body: { code: 'VENDOR_LOGIN_FAILED' },
  });
});
