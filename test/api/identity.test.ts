import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../support/app.js';
import { serveSamples } from './sample-server.js';
import { initGraphql, listOverTrpc } from './sockets.js';

const env = { FORWARD_AUTH_HEADER: 'X-Forwarded-User' };
const alice = { 'x-forwarded-user': 'alice' };
let app: TestApp;
let key: { authorization: string };

beforeAll(async () => {
  app = await startApp({ env });
  key = { authorization: `Bearer ${(await app.with(alice).post('/api-keys', { name: 'Test' })).body.key}` };
});
afterAll(() => app.stop());

test.each([
  ['GET /docs'],
  ['GET /docs/scalar.js'],
  ['GET /openapi.json'],
  ['GET /../%761/openapi.json'],
  ['GET /graphql?query={__typename}'],
  ['POST /graphql', '{"query":"{__schema{types{name}}}"}'],
  ['GET /nowhere'],
  ['GET /vehicles/%zz'],
  ['GET /vehicles?search=%00'],
  ['PATCH /vehicles'],
  ['POST /telemetry/ingest', '{broken'],
  ['POST /trpc/telemetry.ingest', '{broken'],
  ['GET /trpc/vehicles.list,nothing?batch=1'],
  ['GET /../../metrics'],
])('%s needs an identity', async (route, body = undefined) => {
  const [method, path] = route.split(' ');
  const response = await fetch(`${app.url}/api/v1${path}`, { method, body });
  expect([response.status, await response.text()]).toEqual([
    401,
    expect.stringContaining('MISSING_IDENTITY'),
  ]);
});

test('the refusal does not wait for the body', async () => {
  const upload = request(`${app.url}/api/v1/telemetry/ingest`, {
    method: 'POST',
    headers: { 'content-length': 9e6 },
  });
  upload.flushHeaders();
  const [response] = await once(upload, 'response');
  upload.destroy();
  expect(response.statusCode).toBe(401);
});

test('a user gets the reference, and a 404 for an unknown route', async () => {
  expect((await app.with(alice).get('/docs')).status).toBe(200);
  expect((await app.with(alice).get('/nowhere')).status).toBe(404);
});

test('metrics are for an admin and her key', async () => {
  const status = async (headers: Record<string, string>) =>
    (await app.with(headers).get('/../../metrics')).status;
  expect([await status(alice), await status(key), await status({ 'x-forwarded-user': 'bob' })]).toEqual([
    200, 200, 403,
  ]);
});

test("tRPC's WebSocket takes a key, but no identity, from connectionParams", async () => {
  await expect(listOverTrpc(app.url, {})).rejects.toThrow('401');
  expect(await listOverTrpc(app.url, {}, alice)).toMatchObject({
    id: null,
    error: { data: { code: 'MISSING_IDENTITY' } },
  });
  expect(await listOverTrpc(app.url, {}, key)).toMatchObject({ result: { type: 'data' } });
});

test('graphql-ws takes a key, but no identity, from connectionParams', async () => {
  expect(await initGraphql(app.url, {}, alice)).toEqual({ closed: 4401, reason: 'MISSING_IDENTITY' });
  expect(await initGraphql(app.url, {}, key)).toEqual({ type: 'connection_ack' });
});

test('/readyz keeps causes to the log', async () => {
  const { url, logs } = await serveSamples(env, [
    { name: 'database', check: () => Promise.reject(new Error('db.internal refused')) },
  ]);
  expect(await (await fetch(`${url}/readyz`)).json()).toMatchObject({ error: 'database is down' });
  expect(logs.join()).toContain('db.internal refused');
});

test('CORS allows credentials that prove themselves, and not the identity header', async () => {
  const origin = 'https://app.example';
  const { api } = await serveSamples({ ...env, CORS_ORIGINS: origin });
  const { headers } = await fetch(`${api}/widgets`, { method: 'OPTIONS', headers: { origin } });
  const allowed = headers.get('access-control-allow-headers')?.split(', ');
  expect(allowed).toEqual(expect.arrayContaining(['authorization', 'x-sudo-token', 'idempotency-key']));
  expect(allowed).not.toContain('x-forwarded-user');
});
