import { once } from 'node:events';
import { EventSource } from 'eventsource';
import { expect, test } from 'vitest';
import { flood, wire } from './sample-router.js';
import { listenTo, open, serveSamples } from './sample-server.js';

test('an EventSource gets named events, and closing it leaves no listener', async () => {
  const { api, errorLogs } = await serveSamples();
  const source = new EventSource(`${api}/ticks`);
  await once(source, 'open');
  wire.emit('tick', { event: 'signal', text: 'two\nlines' });
  const [{ data }] = await once(source, 'signal');
  expect(JSON.parse(data)).toEqual({ text: 'two\nlines' });
  source.close();
  await expect.poll(() => wire.listenerCount('tick')).toBe(0);
  expect(errorLogs()).toEqual([]);
});

test('opens at once, sends heartbeats and ends with the subscription', async () => {
  const { api, sleepers } = await serveSamples({ CORS_ORIGINS: 'https://app.example' });
  const response = await open(`${api}/ticks`, { headers: { origin: 'https://app.example' } });
  const said = listenTo(response);
  expect(response.headers).toMatchObject({
    'content-type': 'text/event-stream; charset=utf-8',
    'x-accel-buffering': 'no',
    'access-control-allow-origin': 'https://app.example',
  });
  sleepers.shift()?.();
  await expect.poll(said).toBe(': connected\n\n: heartbeat\n\n');
  wire.emit('tick', null);
  await once(response, 'end');
});

test('a refusal before the first event is an ordinary reply', async () => {
  const { send } = await serveSamples();
  expect(await send('GET /ticks?widget=x')).toMatchObject({ status: 400, body: { code: 'BAD_REQUEST' } });
  expect(await send('GET /ticks?widget=1')).toMatchObject({
    status: 404,
    body: { code: 'widget_not_found' },
  });
});

test('a failure in mid-stream is an error event, and the last', async () => {
  const { api, errorLogs } = await serveSamples();
  const response = await open(`${api}/ticks`);
  const said = listenTo(response);
  wire.emit('tick', new Error('hunter2'));
  await once(response, 'end');
  expect(said()).toMatch(
    /event: error\ndata: \{"error":"The server failed[^"]*","code":"INTERNAL_ERROR"\}\n\n$/,
  );
  expect(errorLogs()).toEqual([expect.stringContaining('hunter2')]);
});

test.each(['the reader leaves', 'the server stops'])(
  'a stalled reader stops the pulling, until %s',
  async (end) => {
    Object.assign(flood, { pulled: 0, ended: 0 });
    const { api, send, close } = await serveSamples();
    const response = await open(`${api}/flood`);
    await send('GET /widgets');
    if (end === 'the reader leaves') response.destroy();
    else await close();
    await expect.poll(() => flood.ended).toBe(1);
    expect(flood.pulled).toBeLessThan(200);
  },
);
