import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startServer } from './server.js';

const query = 'subscription { signals(vehicleId: 1) { field value ts } }';
const signal = { field: 'Location', value: { lat_deg: 1 }, ts: '2026-03-02T06:31:00.000001Z' };

async function subscribe() {
  const server = await startServer();
  const client = server.connect();
  const listening = once(server.feed, 'listening');
  const stream = client.iterate({ query });
  await listening;
  return { ...server, client, stream, aborted: once(server.signals[0] as AbortSignal, 'abort') };
}

test('events arrive, and unsubscribing while the stream waits leaves no listener', async () => {
  const { feed, stream, aborted, logged, client } = await subscribe();
  feed.emit('signal', signal);
  expect((await stream.next()).value).toEqual({ data: { signals: signal } });
  expect(feed.listenerCount('signal')).toBe(1);
  await stream.return?.();
  await aborted;
  expect(feed.listenerCount('signal')).toBe(0);
  const after = await client.iterate({ query: '{ vehiclesLocked(id: 1) }' }).next();
  expect(after.value).toEqual({ data: { vehiclesLocked: true } });
  expect(logged).toEqual([]);
});

test('a closed socket leaves no listener', async () => {
  const { feed, client, aborted } = await subscribe();
  await client.dispose();
  await aborted;
  expect(feed.listenerCount('signal')).toBe(0);
});

test('stopping the server ends its subscriptions', async () => {
  const { feed, graphql, stream } = await subscribe();
  const ended = expect(stream.next()).rejects.toMatchObject({ code: 1001 });
  await graphql.close();
  expect(feed.listenerCount('signal')).toBe(0);
  await ended;
});

test('an error in mid-stream keeps its code', async () => {
  const { feed, stream, asleep } = await subscribe();
  feed.emit('signal', asleep());
  await expect(stream.next()).rejects.toMatchObject([{ extensions: { code: 'TEST_ASLEEP', status: 409 } }]);
  expect(feed.listenerCount('signal')).toBe(0);
});

test('an unexpected error in mid-stream is logged and not shown', async () => {
  const { feed, stream, logged } = await subscribe();
  feed.emit('signal', new Error('hunter2'));
  await expect(stream.next()).rejects.toEqual([
    { message: expect.not.stringContaining('hunter2'), extensions: { code: 'INTERNAL_ERROR', status: 500 } },
  ]);
  expect(logged).toEqual([expect.stringContaining('hunter2')]);
});

test('an event that does not fit its schema is our fault, and is not shown', async () => {
  const { feed, stream } = await subscribe();
  feed.emit('signal', { ...signal, field: { secret: 'hunter2' } });
  const { value } = await stream.next();
  expect(value.errors).toMatchObject([{ extensions: { code: 'INTERNAL_ERROR' } }]);
  expect(JSON.stringify(value)).not.toContain('hunter2');
  await stream.return?.();
});

test('a subscription that the procedure refuses carries the code', async () => {
  const { ask } = await startServer();
  const { errors } = await ask.websocket('subscription { signals(vehicleId: 0) { ts } }');
  expect(errors).toMatchObject([{ extensions: { code: 'BAD_REQUEST' } }]);
});

test('each operation has its own request, with the authorization of the connection parameters', async () => {
  const { connect, requests } = await startServer();
  const client = connect({ authorization: 'Bearer new' }, { authorization: 'Bearer old', 'x-user': 'ada' });
  for (const id of [1, 3]) await client.iterate({ query: `{ vehiclesLocked(id: ${id}) }` }).next();
  expect(new Set(requests).size).toBe(2);
  expect(requests[1]?.headers).toMatchObject({ authorization: 'Bearer new', 'x-user': 'ada' });
  expect(requests[1]?.rawHeaders.filter((text) => /^(bearer|authorization)/i.test(text))).toEqual([
    'authorization',
    'Bearer new',
  ]);
});

test('a message over 1 MB closes the socket and names the limit', async () => {
  const { ask } = await startServer();
  await expect(ask.websocket(`{ crash } #${'x'.repeat(1024 * 1024)}`)).rejects.toMatchObject({
    code: 1009,
    reason: expect.stringContaining('1 MB'),
  });
});
