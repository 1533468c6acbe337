import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { open, serveSamples } from './sample-server.js';

const SETTINGS = { CORS_ORIGINS: 'https://app.example', ALLOWED_HOSTS: 'Cars.example' };

const ADMITTED: Record<string, string>[] = [
  { host: 'localhost:8080', origin: 'http://localhost:8080' },
  { host: '192.168.1.5' },
  { host: '[::1]:8080', origin: 'http://[::1]:8080' },
  { host: 'cars.example:443', origin: 'https://cars.example' },
  { origin: 'https://app.example' },
];
const REFUSED: [Record<string, string>, string, string][] = [
  [{ host: 'other.example', origin: 'http://other.example' }, 'HOST_NOT_ALLOWED', 'ALLOWED_HOSTS'],
  [{ host: 'localhost.other.example' }, 'HOST_NOT_ALLOWED', 'ALLOWED_HOSTS'],
  [{ origin: 'https://other.example' }, 'ORIGIN_NOT_ALLOWED', 'CORS_ORIGINS'],
  [{ origin: 'null' }, 'ORIGIN_NOT_ALLOWED', 'CORS_ORIGINS'],
  [{ host: 'localhost:8080', origin: 'http://localhost:3000' }, 'ORIGIN_NOT_ALLOWED', 'CORS_ORIGINS'],
];

describe.each(ADMITTED)('admits %o', (headers) => {
  test('in requests and upgrades', async () => {
    const { send, socketUrl } = await serveSamples(SETTINGS);
    expect((await send('POST /widgets/sync', undefined, headers)).status).toBe(202);
    await once(new WebSocket(socketUrl('/trpc'), { headers }), 'open');
    await once(new WebSocket(socketUrl('/graphql'), 'graphql-transport-ws', { headers }), 'open');
  });
});

describe.each(REFUSED)('refuses %o', (headers, code, setting) => {
  const body = { code, error: expect.stringContaining(setting) };

  test('in requests, before any procedure runs', async () => {
    const { send, calls } = await serveSamples(SETTINGS);
    for (const route of ['POST /widgets/sync', 'GET /ticks', 'POST /graphql', 'OPTIONS /widgets']) {
      const reply = await send(route, undefined, headers);
      expect(reply).toMatchObject({ status: 403, body });
      expect(reply.headers).not.toHaveProperty('access-control-allow-origin');
    }
    expect((await send('POST /trpc/widgets.sync', '{}', headers)).body.error.data.code).toBe(code);
    expect(calls).toEqual([]);
  });

  test.each(['/trpc', '/graphql'])('in an upgrade of %s', async (path) => {
    const { socketUrl } = await serveSamples(SETTINGS);
    const [, response] = await once(new WebSocket(socketUrl(path), { headers }), 'unexpected-response');
    expect([response.statusCode, await json(response)]).toEqual([403, body]);
  });
});

test('a listed origin gets its preflight, and may read errors', async () => {
  const { api, send } = await serveSamples(SETTINGS);
  const headers = { origin: 'https://app.example', 'access-control-request-method': 'PUT' };
  const preflight = await open(`${api}/widgets/1`, { method: 'OPTIONS', headers });
  const allowed = { 'access-control-allow-origin': 'https://app.example', vary: 'Origin' };
  expect(preflight.statusCode).toBe(204);
  expect(preflight.headers).toMatchObject({
    ...allowed,
    'access-control-allow-methods': expect.stringContaining('PUT'),
  });
  expect(await send('GET /nowhere', undefined, headers)).toMatchObject({ status: 404, headers: allowed });
});

test('replies carry security headers that suit plain HTTP', async () => {
  const { headers } = await (await serveSamples()).send('GET /widgets');
  expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'x-frame-options': 'DENY' });
  expect(headers).not.toHaveProperty('strict-transport-security');
  expect(headers['content-security-policy']).toContain("default-src 'self'");
  expect(headers['content-security-policy']).not.toContain('upgrade-insecure-requests');
});
