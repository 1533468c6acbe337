import { once } from 'node:events';
import {
  createTRPCClient,
  createWSClient,
  httpBatchLink,
  httpSubscriptionLink,
  splitLink,
  wsLink,
} from '@trpc/client';
import { EventSource } from 'eventsource';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { flood, type sampleRouter, wire } from './sample-router.js';
import { serveSamples } from './sample-server.js';

const MB = 1024 * 1024;

async function connect(transport: string) {
  const server = await serveSamples();
  const url = `${server.api}/trpc`;
  if (transport === 'HTTP') {
    const link = splitLink({
      condition: ({ type }) => type === 'subscription',
      true: httpSubscriptionLink({ url, EventSource }),
      false: httpBatchLink({ url }),
    });
    return { ...server, client: createTRPCClient<typeof sampleRouter>({ links: [link] }) };
  }
  const socket = createWSClient({ url: server.socketUrl('/trpc'), WebSocket: WebSocket as never });
  onTestFinished(() => socket.close());
  return {
    ...server,
    client: createTRPCClient<typeof sampleRouter>({ links: [wsLink({ client: socket })] }),
  };
}

describe.each(['HTTP', 'WebSocket'])('over %s', (transport) => {
  test('a batch answers each call, errors with our code', async () => {
    const { client } = await connect(transport);
    const results = await Promise.allSettled([
      client.widgets.list.query({ ids: [1] }),
      client.widgets.get.query({ id: 1 }),
      client.widgets.create.mutate({ name: 'a\0' }),
      client.widgets.sync.mutate(),
    ]);
    expect(results).toMatchObject([
      { value: { got: { ids: [1], limit: 50 } } },
      { reason: { data: { code: 'widget_not_found', httpStatus: 404 } } },
      { reason: { message: expect.stringMatching(/^name: .*NUL/), data: { code: 'BAD_REQUEST' } } },
      { value: 'queued' },
    ]);
  });

  test('a subscription delivers, and leaves no listener', async () => {
    const { client, errorLogs } = await connect(transport);
    const seen: unknown[] = [];
    const subscription = client.ticks.subscribe({}, { onData: (tick) => seen.push(tick) });
    await expect.poll(() => wire.listenerCount('tick')).toBe(1);
    wire.emit('tick', { event: 'signal', text: 'a' });
    await expect.poll(() => seen).toEqual([{ event: 'signal', text: 'a' }]);
    subscription.unsubscribe();
    await expect.poll(() => wire.listenerCount('tick')).toBe(0);
    expect(errorLogs()).toEqual([]);
  });
});

test('plain JSON works without a client, an input or a content type', async () => {
  const { send } = await serveSamples();
  expect((await send('GET /trpc/widgets.list')).body).toEqual({ result: { data: { got: { limit: 50 } } } });
  expect((await send('POST /trpc/widgets.sync')).body).toEqual({ result: { data: 'queued' } });
  expect((await send('POST /trpc/widgets.create', '{')).body.error.data.code).toBe('BAD_REQUEST');
  expect((await send('GET /trpc/nothing')).body.error.data.code).toBe('NOT_FOUND');
  expect(await send('GET /trpc/limited')).toMatchObject({ status: 429, headers: { 'retry-after': '7' } });
});

test("the body limit is the procedure's, and a batch takes the smallest", async () => {
  const { client } = await connect('HTTP');
  const text = 'x'.repeat(MB);
  const tooLarge = { message: expect.stringContaining('1 MB'), data: { code: 'PAYLOAD_TOO_LARGE' } };
  expect(await client.bulk.mutate({ text })).toEqual({ length: MB });
  await expect(client.widgets.create.mutate({ name: text })).rejects.toMatchObject(tooLarge);
  const batch = [client.bulk.mutate({ text: '' }), client.widgets.create.mutate({ name: text })];
  await expect(Promise.all(batch)).rejects.toMatchObject(tooLarge);
});

test('each operation on a WebSocket has its own request', async () => {
  const { client, calls } = await connect('WebSocket');
  await Promise.all([client.widgets.sync.mutate(), client.widgets.sync.mutate()]);
  expect(calls[0]?.ctx.request).toMatchObject({ transport: 'trpc', remoteAddress: '127.0.0.1' });
  expect(new Set(calls.map(({ ctx }) => ctx.request)).size).toBe(2);
});

test('an oversized WebSocket message names the limit', async () => {
  const socket = new WebSocket((await serveSamples()).socketUrl('/trpc'));
  await once(socket, 'open');
  socket.send('x'.repeat(MB + 1));
  const [code, reason] = await once(socket, 'close');
  expect([code, String(reason)]).toEqual([1009, expect.stringContaining('1 MB')]);
});

test('a stalled WebSocket stops the pulling', async () => {
  const socket = new WebSocket((await serveSamples()).socketUrl('/trpc'));
  await once(socket, 'open');
  socket.pause();
  socket.send(JSON.stringify({ id: 1, method: 'subscription', params: { path: 'flood' } }));
  await expect.poll(() => flood.pulled).toBeGreaterThan(0);
  socket.terminate();
  await expect.poll(() => flood.ended).toBe(1);
  expect(flood.pulled).toBeLessThan(200);
});
