import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { wire } from './sample-router.js';
import { open, serveSamples } from './sample-server.js';

describe('start', () => {
  test('a taken port says what to do', async () => {
    const { port } = await serveSamples();
    await expect(serveSamples({ PORT: String(port) })).rejects.toMatchObject({
      name: 'OperatorError',
      message: expect.stringMatching(`${port}.*set PORT`),
    });
  });

  test('an address of no interface says what to do', async () => {
    // Reserved for documentation, so no machine has it.
    await expect(serveSamples({ HOST: '203.0.113.1' })).rejects.toMatchObject({
      name: 'OperatorError',
      message: expect.stringContaining('Set HOST'),
    });
  });
});

test('close finishes requests in flight, and ends streams, sockets and idle connections', async () => {
  const { api, port, send, socketUrl, close } = await serveSamples();
  const streams = await Promise.all([open(`${api}/ticks`), open(`${api}/trpc/ticks`)]);
  const socket = new WebSocket(socketUrl('/trpc'));
  await once(socket, 'open');
  const idle = connect(port, '127.0.0.1').resume();
  await once(idle, 'connect');
  const slow = send('GET /slow');
  await once(wire, 'started');

  const idleClosed = once(idle, 'close');
  const streamsClosed = streams.map(
    (stream) => new Promise((resolve) => stream.resume().on('close', resolve)),
  );
  const closed = close();
  expect((await once(socket, 'close'))[0]).toBe(1001);
  await Promise.all(streamsClosed);
  wire.emit('release');
  expect(await slow).toMatchObject({ status: 200, body: { message: 'done' } });
  await Promise.all([closed, idleClosed]);
  expect(wire.listenerCount('tick')).toBe(0);
});

test('a WebSocket to any other path is a 404', async () => {
  const { socketUrl } = await serveSamples();
  const [, response] = await once(new WebSocket(socketUrl('/widgets')), 'unexpected-response');
  expect(response.statusCode).toBe(404);
});

describe('probes', () => {
  const database = { name: 'database', check: async () => {} };

  test('answer 200 when every part is up', async () => {
    const { url } = await serveSamples({}, [database]);
    expect(await (await fetch(`${url}/healthz`)).json()).toEqual({ status: 'ok' });
    expect(await (await fetch(`${url}/readyz`)).json()).toEqual({ status: 'ok', checks: { database: 'ok' } });
  });

  test('/readyz names each part that fails or hangs', async () => {
    const { url, sleepers } = await serveSamples({}, [
      database,
      { name: 'cache', check: () => new Promise(() => {}) },
      { name: 'broker', check: () => Promise.reject(new Error('refused')) },
    ]);
    const pending = fetch(`${url}/readyz`);
    await expect.poll(() => sleepers.length).toBe(3);
    for (const wake of sleepers) wake();
    const response = await pending;
    expect(response.status).toBe(503);
    expect(await response.json()).toEqual({
      error: 'cache is down: no answer in 3 s; broker is down: refused',
      code: 'NOT_READY',
      checks: { database: 'ok', cache: 'down', broker: 'down' },
    });
  });
});

test('metrics and the log know a request by its route only', async () => {
  const { url, send, logs } = await serveSamples();
  await send('GET /makers/secretsecretsecre/widgets?name=secret');
  await send('GET /secret');
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const route = '/api/v1/makers/:maker/widgets';
  expect(metrics).toContain(`_duration_seconds_count{method="GET",route="${route}",status="200"} 1`);
  expect(JSON.parse(logs[0] ?? '')).toMatchObject({ level: 'debug', route, status: 200 });
  expect(metrics + logs.join()).not.toContain('secret');
});

test("the reference page's script is served here", async () => {
  const { url, api } = await serveSamples();
  const html = await (await fetch(`${api}/docs`)).text();
  expect(html).not.toMatch(/https?:/);
  const script = await fetch(new URL(/<script src="(.+?)"/.exec(html)?.[1] ?? '', url));
  expect(script.headers.get('content-type')).toContain('javascript');
  expect((await script.text()).includes('api-reference')).toBe(true);
});
