import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { toMicros } from '../../../src/domain/time.js';
import { accepts } from '../../../src/features/notify/channels/channels.js';
import type { Outgoing } from '../../../src/features/notify/channels/message.js';
import { heldUntil } from '../../../src/features/notify/channels/quiet-hours.js';
import { send } from '../../../src/features/notify/channels/send.js';
import type { ChannelRow } from '../../../src/features/notify/entities.js';
import { startApp, type TestApp } from '../../support/app.js';
import {
  type HttpReceiver,
  type SmtpReceiver,
  startHttpReceiver,
  startSmtp,
} from '../../support/receivers.js';

let app: TestApp;
let http: HttpReceiver;
let smtp: SmtpReceiver;
let admin: ReturnType<TestApp['as']>;

beforeAll(async () => {
  [http, smtp] = await Promise.all([startHttpReceiver(), startSmtp()]);
  app = await startApp({
    env: {
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
      RATE_LIMIT_PER_MIN: '0',
      TELEGRAM_API_URL: http.url,
      PUSHOVER_API_URL: http.url,
    },
  });
  admin = app.as('alice');
  await admin.get('/notifications');
});
afterAll(() => Promise.all([app.stop(), http.close(), smtp.close()]));
beforeEach(() => {
  for (const receiver of [http, smtp]) {
    receiver.failWith(null);
    receiver.received.length = 0;
  }
});

const NAME = '<b>*Zoë*</b>\r\nBcc: other@example.com';
const message: Outgoing = {
  deliveryId: 'd-1',
  title: NAME,
  text: `${NAME} is low`,
  severity: 'critical',
  event: 'alert',
  data: {},
};
const mail = () => ({ host: '127.0.0.1', port: smtp.port, from: 'car@example.com', to: 'me@example.com' });
const rowOf = async (id: number) =>
  (await app.services.db.query('select * from channels where id = $1', [id]))[0] as ChannelRow;
const deliver = async (id: number, change = {}) =>
  send(app.services, await rowOf(id), { ...message, ...change });

async function create(type: string, config: object, client = admin): Promise<number> {
  const { status, body } = await client.post('/notifications', { name: type, type, config });
  expect(status, JSON.stringify(body)).toBe(201);
  return body.id;
}

test('a webhook is signed, and its secrets survive an edit unseen', async () => {
  const id = await create('webhook', { url: `${http.url}/hook?key=hush-1`, secret: 'hush-2' });
  const { body: shown } = await admin.get(`/notifications/${id}`);
  expect(shown.secrets_set).toEqual(['secret']);
  expect((await admin.put(`/notifications/${id}`, { name: 'New', config: shown.config })).body.name).toBe(
    'New',
  );
  await deliver(id);
  const { headers, body, json, path } = http.received[0] ?? expect.unreachable();
  const digest = createHmac('sha256', 'hush-2')
    .update(`${headers['x-voltrail-timestamp']}.${body}`)
    .digest('hex');
  expect(headers).toMatchObject({ 'x-voltrail-signature': `sha256=${digest}`, 'x-voltrail-delivery': 'd-1' });
  expect([path, json.delivery_id, json.title]).toEqual(['/hook?key=hush-1', 'd-1', NAME]);
  expect(JSON.stringify([(await admin.get('/notifications')).body, app.logLines])).not.toContain('hush-');
});

test('a stored secret does not follow a new destination', async () => {
  const id = await create('email', { ...mail(), username: 'me', password: 'hush-3' });
  const moved = await admin.put(`/notifications/${id}`, { config: { port: http.port } });
  expect([moved.status, JSON.stringify(moved.body)]).toEqual([
    400,
    expect.stringContaining('config.password'),
  ]);
  await expect(deliver(id)).rejects.toThrow('STARTTLS');
  expect(smtp.logins).toEqual([]);
  await admin.put(`/notifications/${id}`, { config: { security: 'none', password: 'hush-4' } });
  await deliver(id);
  expect(smtp.logins).toEqual([{ username: 'me', password: 'hush-4' }]);
});

test('a name stays text in mail', async () => {
  const id = await create('email', { ...mail(), host: 'localhost' });
  await deliver(id);
  const got = smtp.received[0] ?? expect.unreachable();
  expect([got.to, got.subject, got.html]).toEqual([
    ['me@example.com'],
    '<b>*Zoë*</b> Bcc: other@example.com',
    undefined,
  ]);
  expect(got.headers.map(({ key }) => key)).not.toContain('bcc');
  expect(got.text).toContain('<b>*Zoë*</b>');
  for (const [status, permanent] of [
    [451, false],
    [550, true],
  ] as const) {
    smtp.failWith(status);
    await expect(deliver(id)).rejects.toMatchObject({ permanent });
  }
});

test('Telegram gets plain text within its limit, and its wait is passed on', async () => {
  const id = await create('telegram', { bot_token: '1:hush', chat_id: 42 });
  await deliver(id, { text: '🚗'.repeat(3000) });
  const { path, json } = http.received[0] ?? expect.unreachable();
  expect([path, json.chat_id, json.parse_mode]).toEqual(['/bot1:hush/sendMessage', 42, undefined]);
  expect(json.text).toMatch(/^<b>\*Zoë\*<\/b>.*\n🚗+…$/u);
  expect(json.text.length).toBeLessThanOrEqual(4096);
  http.failWith(429, { ok: false, description: 'Slow, 1:hush', parameters: { retry_after: 7 } });
  await expect(deliver(id)).rejects.toMatchObject({
    permanent: false,
    retryAfterS: 7,
    message: 'Telegram answered 429: Slow, ***',
  });
});

test('Pushover gets a form, and no retry after a 4xx', async () => {
  const id = await create('pushover', { token: 'hush-5', user: 'hush-6' });
  await deliver(id);
  expect(http.received).toMatchObject([
    { path: '/1/messages.json', json: { token: 'hush-5', user: 'hush-6', priority: '1' } },
  ]);
  http.failWith(429);
  await expect(deliver(id)).rejects.toMatchObject({ permanent: true });
  http.failWith(500);
  await expect(deliver(id)).rejects.toMatchObject({ permanent: false, retryAfterS: 5 });
});

test('a member reaches no private address, by number or by name', async () => {
  const bob = app.as('bob');
  for (const [type, config] of [
    ['webhook', { url: http.url }],
    ['email', mail()],
  ] as const)
    expect((await bob.post('/notifications', { name: 'x', type, config })).status).toBe(400);
  for (const id of [
    await create('webhook', { url: `http://localhost:${http.port}` }, bob),
    await create('email', { ...mail(), host: 'localhost' }, bob),
  ])
    await expect(deliver(id)).rejects.toMatchObject({
      permanent: true,
      message: expect.stringContaining('private'),
    });
  expect([...http.received, ...smtp.received]).toEqual([]);
});

test.each([
  ['webhook', { url: 'nonsense' }, 'config.url'],
  ['telegram', { bot_token: 'a/b', chat_id: 1 }, 'config.bot_token'],
  ['pushover', { token: 'a' }, 'config.user'],
  ['email', { host: 'localhost', from: 'a@example.com', to: 'a@example.com\r\nBcc: b' }, 'config.to'],
])('a bad %s config is refused by field', async (type, config, field) => {
  const { status, body } = await admin.post('/notifications', { name: 'x', type, config });
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(field)]);
});

test('toggle, test, preferences and delete', async () => {
  const id = await create('webhook', { url: http.url });
  const path = `/notifications/${id}`;
  expect((await admin.post(`${path}/toggle`)).body.enabled).toBe(false);
  expect((await admin.post(`${path}/test`)).body.success).toBe(true);
  http.failWith(302, {}, { location: '/login' });
  expect((await admin.post(`${path}/test`)).body).toEqual({
    success: false,
    message: expect.stringContaining('302'),
  });
  await admin.put(`${path}/preferences`, { min_severity: 'warning' });
  await admin.put(`${path}/preferences`, { muted_types: ['speed_limit'] });
  const row = await rowOf(id);
  expect(accepts(row, { severity: 'warning', type: 'battery_low' })).toBe(true);
  expect(accepts(row, { severity: 'info', type: 'battery_low' })).toBe(false);
  expect(accepts(row, { severity: 'critical', type: 'speed_limit' })).toBe(false);
  await admin.delete(path);
  expect((await admin.get(path)).status).toBe(404);
});

test("quiet hours follow the user's zone", async () => {
  const { owner_id } = await rowOf(await create('webhook', { url: http.url }));
  const held = () => heldUntil(app.services, owner_id, toMicros('2026-01-10T14:00:00Z'));
  await admin.put('/settings', { timezone: 'Asia/Tokyo' });
  expect(await held()).toBeNull();
  await admin.put('/notifications/quiet-hours', { start: '22:00', end: '07:00' });
  expect(await held()).toBe(toMicros('2026-01-10T22:00:00Z'));
  expect((await admin.get('/notifications/quiet-hours')).body).toMatchObject({
    enabled: true,
    timezone: 'Asia/Tokyo',
  });
});

test("a webhook's mask stands for its stored key on the same server, and is refused elsewhere", async () => {
  const channel = { name: 'Masked', type: 'webhook', config: { url: `${http.url}/old?key=s3cret` } };
  const { id, config } = (await admin.post('/notifications', channel)).body;
  const moveTo = (url: string) => admin.put(`/notifications/${id}`, { config: { url } });
  for (const url of [config.url, `${http.url}/new?***`, `${http.url}/new?***&more=1`]) {
    expect((await moveTo(url)).status).toBe(200);
    await admin.post(`/notifications/${id}/test`);
  }
  expect(http.received.map(({ path }) => path)).toEqual([
    '/old?key=s3cret',
    '/new?key=s3cret',
    '/new?key=s3cret&more=1',
  ]);
  const refused = { status: 400, body: { details: { fields: [{ field: 'config.url' }] } } };
  expect(await moveTo('http://127.0.0.1:1/new?***')).toMatchObject(refused);
  expect(await admin.post('/notifications', { ...channel, config })).toMatchObject(refused);
});

test('a signed webhook can be saved as it was read, however its URL was spelled', async () => {
  const typed = { url: `${http.url}?key=s3cret`, secret: 'signing-secret' };
  const { id, config } = (
    await admin.post('/notifications', { name: 'Signed', type: 'webhook', config: typed })
  ).body;
  expect(await admin.put(`/notifications/${id}`, { config })).toMatchObject({
    status: 200,
    body: { config },
  });
});
