import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer as createSecureServer } from 'node:https';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { DAY, HOUR } from '../../../src/domain/time.js';
import { issueCertificate, SERVER_AUTH } from '../../../src/platform/certificates.js';
import { systemClock } from '../../../src/platform/clock.js';
import { Keyring } from '../../../src/platform/secrets/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { BEHIND_LOGIN, BUILT_IN, DOMAIN, fetchAt, OWNER, openAt } from '../../support/https.js';
import { freePort } from '../../support/servers.js';
import { cookieFrom, PASSWORD } from '../../support/sign-in.js';

const valid = { now: systemClock.now(), lifetime: 90 * DAY };
const issuer = await issueCertificate({ ...valid, name: 'Test root', authority: true });
const ca = issuer.cert;
const certify = (host: string) =>
  issueCertificate({ ...valid, name: host, issuer, hosts: [host], usages: [SERVER_AUTH] });

/** With free local ports stored, as set-up would store them. */
async function start(env: Record<string, string> = BEHIND_LOGIN) {
  const clock = new ManualClock(valid.now);
  const app = await startApp({ env, clock });
  onTestFinished(() => app.stop());
  const [http, https] = [await freePort(), await freePort()];
  await app.services.storedConfig.save({
    HTTP_LISTEN: `127.0.0.1:${http}`,
    HTTPS_LISTEN: `127.0.0.1:${https}`,
  });
  return { app, clock, http, https, owner: app.with(OWNER) };
}

async function keepCertificate({ services: { config, db } }: TestApp) {
  const { cert, key } = await certify(DOMAIN);
  await new Keyring(config, db).replace('https-certificate', { publicPart: cert, privatePart: key });
}

/** Gives the cookie of the first admin. */
async function enableSignIn(app: TestApp) {
  return cookieFrom(await app.post('/auth/enable-sign-in', { subject: 'owner', password: PASSWORD }));
}

test('serves the app over HTTPS, and only a redirect over HTTP, until it is turned off', async () => {
  const { app, http, https } = await start({});
  const device = await enableSignIn(app);
  const owner = app.with(device);
  await keepCertificate(app);
  expect((await owner.put('/https', { ...BUILT_IN, agree_to_terms: false })).body.code).toBe(
    'TERMS_NOT_AGREED',
  );
  expect((await owner.put('/https', { domain: 'https://cars.test/' })).status).toBe(400);
  expect((await owner.put('/https', BUILT_IN)).body).toMatchObject({
    state: 'ready',
    url: `https://${DOMAIN}`,
  });
  expect((await fetchAt(https, '/api/v1/vehicles', { ca, headers: device })).body).toBe('[]');

  const plain = await fetchAt(http, '/api/v1/vehicles?a=1', { headers: { ...device, host: 'other.test' } });
  expect([plain.status, plain.headers.location]).toEqual([308, `https://${DOMAIN}/api/v1/vehicles?a=1`]);
  expect((await fetchAt(http, '/.well-known/acme-challenge/unknown')).status).toBe(404);
  await expect(fetchAt(https, '/healthz')).rejects.toThrow();

  await owner.put('/https', { ...BUILT_IN, domain: 'new.voltrail.test' });
  await expect(fetchAt(https, '/healthz', { ca, rejectUnauthorized: false })).rejects.toThrow(/handshake/i);
  await owner.put('/https', BUILT_IN);

  const put = { ca, method: 'PUT', headers: { ...device, 'content-type': 'application/json' } };
  const off = await fetchAt(https, '/api/v1/https', put, { domain: DOMAIN, built_in: false });
  expect(JSON.parse(off.body).state).toBe('own_proxy');
  for (const port of [http, https]) await expect(fetchAt(port, '/')).rejects.toThrow(/ECONNREFUSED/);
});

test('carries event streams and WebSockets, and ends them in good order at shutdown', async () => {
  const { app, https } = await start({});
  const device = await enableSignIn(app);
  await keepCertificate(app);
  await app.with(device).put('/https', BUILT_IN);
  const events = await openAt(https, '/api/v1/events', { ca, headers: device });
  expect(events.headers['content-type']).toContain('text/event-stream');
  const socket = new WebSocket(`wss://127.0.0.1:${https}/api/v1/trpc`, {
    ca,
    servername: DOMAIN,
    headers: { ...device, host: DOMAIN },
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method: 'query', params: { path: 'https.status' } }));
  expect(String(await once(socket, 'message'))).toContain('"state":"ready"');

  const [[code]] = await Promise.all([once(socket, 'close'), text(events), app.restart()]);
  expect([code, events.complete]).toEqual([1001, true]);
  expect((await fetchAt(https, '/healthz', { ca })).status).toBe(200);
});

test('signs in over HTTPS with a cookie that stays off plain HTTP', async () => {
  const { app, https } = await start({});
  await keepCertificate(app);
  const account = { subject: 'owner', password: PASSWORD };
  await enableSignIn(app);
  await app.services.https.configure(BUILT_IN);
  const headers = { 'content-type': 'application/json', origin: `https://${DOMAIN}` };
  const reply = await fetchAt(https, '/api/v1/auth/sign-in', { ca, method: 'POST', headers }, account);
  const [cookie, ...attributes] = String(reply.headers['set-cookie']).split('; ');
  expect(attributes).toContain('Secure');
  expect((await fetchAt(https, '/api/v1/https', { ca, headers: { cookie } })).status).toBe(200);
  expect((await fetchAt(https, '/api/v1/https', { ca })).status).toBe(401);
});

test("believes no proxy's headers on its own port, even from a trusted address", async () => {
  const { app, https, owner } = await start();
  await keepCertificate(app);
  await owner.put('/https', BUILT_IN);
  const headers = { ...OWNER, 'x-forwarded-for': '192.0.2.1' };
  expect((await fetchAt(https, '/api/v1/vehicles', { ca, headers })).status).toBe(401);
  expect(await app.services.db.query("select address from audit_log where outcome = 'refused'")).toEqual([
    { address: '127.0.0.1' },
  ]);
  const { key } = (await owner.post('/api-keys', { name: 'script', scopes: ['read'] })).body;
  const byKey = { authorization: `Bearer ${key}` };
  expect((await fetchAt(https, '/api/v1/vehicles', { ca, headers: byKey })).status).toBe(200);
});

test('never serves an open install', async () => {
  const { app, http, https } = await start({});
  await keepCertificate(app);
  const refused = await app.put('/https', BUILT_IN);
  expect([refused.status, refused.body.code]).toEqual([409, 'HTTPS_NEEDS_SIGN_IN']);

  await app.services.storedConfig.save({ PUBLIC_DOMAIN: DOMAIN, HTTPS_ENABLED: 'true' });
  await app.restart();
  expect((await app.get('/https')).body.state).toBe('needs_sign_in');
  for (const port of [http, https]) await expect(fetchAt(port, '/')).rejects.toThrow(/ECONNREFUSED/);

  await app.services.storedConfig.save({ AUTH_MODE: 'login' });
  expect((await fetchAt(https, '/healthz', { ca })).status).toBe(200);
  await app.services.storedConfig.save({ AUTH_MODE: null });
  await expect(fetchAt(https, '/healthz', { ca })).rejects.toThrow(/ECONNREFUSED/);

  await expect(app.restart({ HTTPS_ENABLED: 'true' })).rejects.toThrow(/HTTPS_ENABLED needs sign-in/);
});

test('a taken port stops the start only when the environment asks for it', async () => {
  const { app, https, owner } = await start();
  await keepCertificate(app);
  const holder = createServer().listen(https, '127.0.0.1');
  await once(holder, 'listening');
  onTestFinished(() => void holder.close());
  await owner.put('/https', BUILT_IN);
  await app.restart({ PUBLIC_DOMAIN: DOMAIN });
  const advice = `Another program on this machine uses port ${https}`;
  expect((await owner.get('/https')).body).toMatchObject({
    state: 'failed',
    problem: { cause: 'local_port', message: expect.stringContaining(advice) },
    from_environment: ['domain'],
  });
  expect((await owner.put('/https', { ...BUILT_IN, domain: 'b.test' })).body.code).toBe('SET_IN_ENVIRONMENT');

  const https_port = await freePort();
  expect((await owner.put('/https', { ...BUILT_IN, https_port, http_port: https_port })).status).toBe(400);
  expect((await owner.put('/https', { ...BUILT_IN, https_port })).body.state).toBe('ready');
  expect((await fetchAt(https_port, '/healthz', { ca })).status).toBe(200);

  await expect(app.restart({ HTTPS_ENABLED: 'true', HTTPS_LISTEN: `127.0.0.1:${https}` })).rejects.toThrow(
    advice,
  );
});

test("waits out an authority's Retry-After, across a restart and against the button", async () => {
  let requests = 0;
  const authority = createSecureServer(await certify('127.0.0.1'), (_request, response) => {
    requests++;
    response.writeHead(429, { 'content-type': 'application/problem+json', 'retry-after': '7200' });
    response.end(JSON.stringify({ type: 'urn:ietf:params:acme:error:rateLimited', detail: 'Too many' }));
  });
  const port = await freePort();
  await once(authority.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void authority.close().closeAllConnections());
  const { app, clock, owner } = await start({
    ...BEHIND_LOGIN,
    ACME_DIRECTORY_URL: `https://127.0.0.1:${port}/`,
  });
  await writeFile(app.env.ACME_CA_FILE, ca);

  await owner.put('/https', BUILT_IN);
  await app.runJob('https-certificate');
  expect((await owner.get('/https')).body.problem).toMatchObject({
    cause: 'rate_limited',
    detail: 'Too many',
  });
  await app.restart();
  clock.advance(HOUR);
  await app.runJob('https-certificate');
  const refused = await owner.post('/https/retry');
  expect([refused.status, refused.headers.get('retry-after'), requests]).toEqual([429, '3600', 1]);
  clock.advance(HOUR);
  await app.runJob('https-certificate');
  expect(requests).toBe(2);
});
