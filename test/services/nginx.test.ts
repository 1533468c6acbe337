import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { listenTo, open } from '../api/sample-server.js';
import { initGraphql, listOverTrpc } from '../api/sockets.js';
import { restClient, startApp, type TestApp } from '../support/app.js';
import { launch, type Program } from '../support/process.js';
import { findProgram, freePort } from '../support/servers.js';

const alice = { cookie: 'session=alice' };
const posing = { 'x-forwarded-user': 'alice' };
const login = createServer(({ headers }, response) => {
  const user = /^session=(\w+)$/.exec(headers.cookie ?? '')?.[1];
  response.writeHead(user ? 202 : 401, user ? { 'x-auth-request-user': user } : {}).end();
});
let app: TestApp;
let nginx: Program;
let folder: string;
let url: string;
let key: { authorization: string };
const client = (headers: Record<string, string>) => restClient(() => url, headers);

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', TRUSTED_PROXIES: '127.0.0.1' } });
  await once(login.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${await freePort()}`;
  url = `http://${address}`;
  // The shipped file, with this test's addresses and without TLS.
  const site = (await readFile(join(root, 'deploy/nginx/voltrail.conf'), 'utf8'))
    .replace('127.0.0.1:8080', new URL(app.url).host)
    .replace('127.0.0.1:4180', `127.0.0.1:${(login.address() as AddressInfo).port}`)
    .replace('443 ssl', address)
    .replace(/^ *ssl_certificate.*$/gm, '');
  folder = await mkdtemp(join(tmpdir(), 'voltrail-nginx-'));
  // Under root, the workers run as another user.
  await chmod(folder, 0o755);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  );
  await writeFile(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr notice; events {} http { access_log off; ${temporary.join(' ')}\n${site} }`,
  );
  nginx = launch(findProgram('nginx', 'nginx'), ['-p', folder, '-c', 'nginx.conf']);
  await nginx.line(/start worker process/);
  key = { authorization: `Bearer ${(await client(alice).post('/api-keys', { name: 'Test' })).body.key}` };
});

afterAll(async () => {
  await nginx?.stop('SIGTERM');
  login.close();
  await app.stop();
  await rm(folder, { recursive: true, force: true });
});

test("the login's name replaces the client's own header", async () => {
  expect((await client({ cookie: 'session=bob', ...posing }).get('/me')).body.subject).toBe('bob');
  expect(await client(posing).get('/me')).toMatchObject({ status: 401, body: { code: 'MISSING_IDENTITY' } });
});

test('a browser is sent to the login', async () => {
  const { status, headers } = await client({ accept: 'text/html' }).get('/docs');
  expect([status, headers.get('location')]).toEqual([302, '/oauth2/start?rd=/api/v1/docs']);
});

test('a key needs no login, and a wrong one gains nothing', async () => {
  expect((await client(key).get('/vehicles')).status).toBe(200);
  expect((await client({ authorization: 'Bearer wrong', ...posing }).get('/vehicles')).status).toBe(401);
});

test.each([
  '/healthz',
  '/readyz',
  '/.well-known/appspecific/key.pem',
  '/api/v1/auth/callback',
  '/api/v1/share/token',
  '/api/v1/automations/webhook/token',
  '/api/v1/webhook/token',
  '/teslamate/api/v1/cars',
])('%s reaches Voltrail with no login and no identity', async (path) => {
  const direct = await fetch(app.url + path);
  const proxied = await fetch(url + path, { headers: posing });
  expect([proxied.status, await proxied.text()]).toEqual([direct.status, await direct.text()]);
});

test('events arrive as they happen', async () => {
  const stream = await open(`${url}/api/v1/events`, { headers: alice });
  const said = listenTo(stream);
  const signals = [{ vin: '5YJ3E1EA7KF000001', field: 'Soc', value: 71.5, ts: '2026-03-02T06:31:00Z' }];
  expect((await client(alice).post('/telemetry/ingest', { signals })).body.rejected).toEqual([]);
  await expect.poll(said).toContain('"value":71.5');
  stream.destroy();
});

test('WebSockets work with a login or a key, and not with a claimed name', async () => {
  expect(await listOverTrpc(url, alice)).toMatchObject({ result: { type: 'data' } });
  expect(await listOverTrpc(url, {}, key)).toMatchObject({ result: { type: 'data' } });
  await expect(listOverTrpc(url, posing)).rejects.toThrow('401');
  expect(await initGraphql(url, alice)).toEqual({ type: 'connection_ack' });
  expect(await initGraphql(url, {}, key)).toEqual({ type: 'connection_ack' });
  expect(await initGraphql(url, posing)).toMatchObject({ closed: 4401 });
});
