import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, formatTimestamp, SECOND } from '../../../src/domain/time.js';
import { deliver } from '../../../src/features/notify/deliveries/deliver.js';
import type { Notice } from '../../../src/features/notify/deliveries/outbox.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const clock = new ManualClock('2026-03-02T06:00:00Z');
const received: { path: string; body: string }[] = [];
const replies = new Map<string, (response: ServerResponse) => void>();
const receiver = createServer(async (request, response) => {
  const path = request.url?.slice(1) ?? '';
  received.push({ path, body: await text(request) });
  (replies.get(path) ?? (() => response.end()))(response);
});
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let ownerId: number;

const soon = <T>(read: () => T) => expect.poll(read, { timeout: 15_000, interval: 20 });
const bodies = (name: string) => received.filter(({ path }) => path === name).map(({ body }) => body);
const logOf = async (id: number) => (await alice.get(`/notifications/logs?channel_id=${id}`)).body;
const drain = (id: number) => deliver(app.services, id, new AbortController().signal);
const runDigests = () => app.runJob('schedules');

async function addChannel(name: string): Promise<number> {
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/${name}`;
  const { status, body } = await alice.post('/notifications', { name, type: 'webhook', config: { url } });
  expect(status, JSON.stringify(body)).toBe(201);
  [{ ownerId }] = (await app.services.db.query('select owner_id as "ownerId" from channels')) as [
    { ownerId: number },
  ];
  return body.id;
}

function enqueue(channelIds: number[], severity: Notice['severity'] = 'warning', message: string = severity) {
  const notice: Notice = {
    ownerId,
    channelIds,
    title: 'Low battery',
    text: message,
    severity,
    event: 'alert',
    data: {},
  };
  return app.services.db.transaction((tx) => app.services.outbox.enqueue(tx, notice));
}

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  app = await startApp({ clock, env: { RATE_LIMIT_PER_MIN: '0', FORWARD_AUTH_HEADER: 'X-Forwarded-User' } });
  alice = app.as('alice');
});
afterAll(async () => {
  receiver.closeAllConnections();
  receiver.close();
  await app.stop();
});

test('there is no success rate before any delivery', async () => {
  expect((await alice.get('/notifications/stats')).body).toMatchObject({ total_sent: 0, success_rate: null });
});

test('a channel that hangs delays no other', async () => {
  const [stuck, healthy] = [await addChannel('stuck'), await addChannel('healthy')];
  const hanging = new Promise<ServerResponse>((resolve) => replies.set('stuck', resolve));
  await enqueue([stuck, healthy]);
  const response = await hanging;
  await soon(() => logOf(healthy)).toMatchObject([{ status: 'sent' }]);
  expect(await logOf(stuck)).toMatchObject([{ status: 'pending', error: null }]);
  response.writeHead(410).end();
  await soon(() => logOf(stuck)).toMatchObject([{ status: 'failed', attempts: 1, sent_at: null }]);
  expect((await alice.get(`/notifications/${stuck}/metrics`)).body).toMatchObject({
    total_failed: 1,
    success_rate: 0,
  });
  expect((await alice.get('/notifications/analytics')).body).toMatchObject({
    success_rate: 0.5,
    by_day: [{ date: '2026-03-02', total_sent: 1, total_failed: 1 }],
  });
});

test('a retry waits as long as the service asks, and keeps its delivery id', async () => {
  // From here on the tests send what is due themselves.
  await app.services.queue.stop();
  await app.services.scheduler.stop();
  const id = await addChannel('busy');
  replies.set('busy', (response) => response.writeHead(429, { 'retry-after': '60' }).end());
  await enqueue([id]);
  await drain(id);
  replies.delete('busy');
  clock.advance(59 * SECOND);
  await drain(id);
  expect(bodies('busy')).toHaveLength(1);
  clock.advance(SECOND);
  await drain(id);
  const [entry] = await logOf(id);
  expect(entry).toMatchObject({ status: 'sent', attempts: 2, error: null });
  expect(bodies('busy')).toEqual(Array(2).fill(expect.stringContaining(entry.delivery_id)));
});

test('a message is claimed once, and comes back when its sender never records an outcome', async () => {
  const id = await addChannel('crash');
  const hanging = new Promise<ServerResponse>((resolve) => replies.set('crash', resolve));
  await enqueue([id]);
  const lost = drain(id);
  const response = await hanging;
  replies.delete('crash');
  await drain(id);
  expect(bodies('crash')).toHaveLength(1);
  clock.advance(10 * SECOND);
  await drain(id);
  response.writeHead(500).end();
  await lost;
  expect(await logOf(id)).toMatchObject([{ status: 'sent', attempts: 2 }]);
});

test('quiet hours hold all but the critical, until they are switched off', async () => {
  const id = await addChannel('quiet');
  const hours = { start: '05:00', end: '07:00' };
  await alice.put('/notifications/quiet-hours', hours);
  await enqueue([id]);
  await enqueue([id], 'critical');
  expect(await drain(id)).toBe(clock.now() + 60 * SECOND);
  clock.advance(60 * SECOND);
  await drain(id);
  expect(await logOf(id)).toMatchObject([{ status: 'sent' }, { status: 'pending', attempts: 0 }]);
  await alice.put('/notifications/quiet-hours', { ...hours, enabled: false });
  clock.advance(60 * SECOND);
  await drain(id);
  expect(bodies('quiet')).toHaveLength(2);
  expect((await app.as('bob').get('/notifications/logs')).body).toEqual([]);
});

test('a channel rests after a failure, then sends the critical, the untried and the oldest first', async () => {
  const id = await addChannel('order');
  replies.set('order', (response) => response.writeHead(503).end());
  await enqueue([id], 'info', 'retried');
  const restsUntil = await drain(id);
  expect(restsUntil).toBe(clock.now() + 5 * SECOND);
  replies.delete('order');
  for (const severity of ['warning', 'info', 'critical'] as const) await enqueue([id], severity);
  expect(await drain(id)).toBe(restsUntil);
  expect(bodies('order')).toHaveLength(1);
  clock.advance(5 * SECOND);
  expect(await drain(id)).toBeNull();
  const messages = bodies('order').map((body) => JSON.parse(body).message);
  expect(messages).toEqual(['retried', 'critical', 'warning', 'info', 'retried']);
});

test('switching a channel off cancels what waits', async () => {
  const id = await addChannel('off');
  await enqueue([id]);
  await app.services.db.query('update channels set enabled = false where id = $1', [id]);
  await drain(id);
  expect(await logOf(id)).toMatchObject([{ status: 'cancelled' }]);
  expect(await enqueue([id])).toBe(0);
});

test('a schedule follows the time zone, and runs once after downtime for the time since its last run', async () => {
  const id = await addChannel('digest');
  const bad = await alice.post('/notifications/schedules', { name: 'x', cron: '61 * * * *' });
  expect([bad.status, JSON.stringify(bad.body)]).toEqual([400, expect.stringContaining('cron')]);
  const { body } = await alice.post('/notifications/schedules', {
    name: 'Daily',
    cron: '0 8 * * *',
    channel_ids: [id],
    vehicle_ids: null,
  });
  const path = `/notifications/schedules/${body.id}`;
  await alice.put('/settings', { timezone: 'Europe/Oslo', units: 'imperial' });
  await runDigests();
  expect((await alice.get(path)).body).toMatchObject({
    next_run_at: '2026-03-02T07:00:00.000Z',
    last_run_at: null,
  });

  const vin = '5YJ3E1EA7KF000001';
  const ts = formatTimestamp(clock.now());
  await app.ingest([{ vin, field: 'BatteryLevel', value: 50, ts }], alice);
  await app.services.db.query(
    `insert into drives (vehicle_id, digest, started_at, ended_at, duration_s, distance_m, energy_used_wh)
     values ($1, '', $2, $2, 600, 16093, 3000)`,
    [await app.vehicleId(vin), ts],
  );
  for (const downtime of [3 * DAY, DAY]) {
    clock.advance(downtime);
    await Promise.all([runDigests(), runDigests()]);
  }
  expect(await logOf(id)).toMatchObject([
    { message: '2026-03-05 to 2026-03-06\nNo drives. No charges.' },
    { message: '2026-03-02 to 2026-03-05\n1 drive: 10.0 mi, 3.0 kWh used. No charges.' },
  ]);
  expect((await alice.put(path, { enabled: false })).body).toMatchObject({
    name: 'Daily',
    next_run_at: null,
  });
  expect((await alice.delete(path)).status).toBe(200);
  expect((await alice.get('/notifications/schedules')).body).toEqual([]);
});

test('retention keeps what is still pending', async () => {
  clock.advance(91 * DAY);
  await app.runJob('notification-retention');
  expect((await alice.get('/notifications/logs')).body).toMatchObject([
    { status: 'pending' },
    { status: 'pending' },
  ]);
});
