import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_ATTEMPTS } from '../../../src/domain/backoff.js';
import { DAY, HOUR, MILLISECOND, MINUTE, type Micros, SECOND } from '../../../src/domain/time.js';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { DELIVERY_JOB, deliver } from '../../../src/features/webhooks/deliver.js';
import { WEBHOOK_EVENTS } from '../../../src/features/webhooks/index.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { HEADER, household, refusal, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { type ReceivedRequest, startHttpReceiver } from '../../support/receivers.js';
import { scenario } from '../../support/scenarios.js';

const clock = new ManualClock('2026-03-10T12:00:00Z');
const PLACE = { name: 'Home', latitude: 0, longitude: 0, radius: 100 };
/** Only an admin may send to this machine. */
const ADMINS = Array.from({ length: 20 }, (_, index) => `user${index}`);
const PATIENCE = { timeout: 20_000, interval: 10 };
let app: TestApp;
let users = 0;
const { as, carOf, userId } = household(() => app);

beforeAll(async () => {
  const env = {
    FORWARD_AUTH_HEADER: HEADER,
    ADMIN_USERS: ['admin', ...ADMINS].join(),
    ENCRYPTION_KEY: generateKey(),
    RATE_LIMIT_PER_MIN: '0',
    RATE_LIMIT_COMMANDS_PER_MIN: '0',
  };
  app = await startApp({ clock, env });
  await userId('admin');
});
afterAll(() => app.stop());

async function newUser() {
  const subject = String(ADMINS[users++]);
  await userId(subject);
  return { subject, api: as(subject) };
}

async function commuter() {
  const user = await newUser();
  const car = await carOf(user.subject);
  await app.ingest(scenario('commute', car.vin), as('admin'));
  const [drive] = await succeeds(user.api.get('/drives'));
  const note = (notes: string) => succeeds(user.api.patch(`/drives/${drive.id}`, { notes }));
  return { ...user, car, drive, note };
}

async function endpointOf(api: ReturnType<typeof as>, fields: object = {}, maker = api) {
  const receiver = await startHttpReceiver();
  const made = await succeeds(maker.post('/webhooks', { url: `${receiver.url}/hook`, ...fields }));
  const path = `/webhooks/${made.id}`;
  onTestFinished(async () => {
    await api.delete(path);
    await receiver.close();
  });
  /** Lets time pass, and waits until nothing more is due. */
  async function settle(span: Micros = 0): Promise<void> {
    clock.advance(span);
    const work = async (signal: AbortSignal) => {
      while ((await deliver(app.services, made.id, signal)) === clock.now());
    };
    await vi.waitUntil(() => app.services.queue.whileHolding(DELIVERY_JOB, made.id, work), PATIENCE);
  }
  return {
    ...receiver,
    id: made.id as number,
    secret: made.secret as string,
    path,
    settle,
    events: () => receiver.received.map(({ json }) => json),
    state: () => succeeds(api.get(path)),
    deliveries: (query = '') => succeeds(api.get(`${path}/deliveries${query}`)),
  };
}

/** As a receiver would whose clock is the server's. */
function verify(secret: string, { body, headers }: ReceivedRequest) {
  const now = vi.spyOn(Date, 'now').mockReturnValue(clock.now() / MILLISECOND);
  try {
    return new Webhook(secret).verify(body, headers as Record<string, string>);
  } finally {
    now.mockRestore();
  }
}

const idOf = ({ headers }: ReceivedRequest) => headers['webhook-id'];

describe('a webhook endpoint', () => {
  test('is sent signed, typed events from now on, even in quiet hours', async () => {
    const { api, car, drive, note } = await commuter();
    await succeeds(api.put('/notifications/quiet-hours', { enabled: true, start: '00:00', end: '23:59' }));
    const hook = await endpointOf(api, { event_types: ['drive.updated', 'drive.deleted'] });
    const record = await note('Dentist');
    await succeeds(api.post('/geofences', PLACE));
    await app.runJob('change-publication');
    await vi.waitUntil(() => hook.received.length > 0, PATIENCE);
    expect(verify(hook.secret, hook.received[0])).toEqual({
      type: 'drive.updated',
      timestamp: expect.any(String),
      data: { type: 'drive', id: drive.id, vehicle_id: car.id, record: { ...drive, notes: record.notes } },
    });
    await succeeds(api.request('DELETE', `/data-repair/drive/${drive.id}`, { reason: 'Towed' }));
    await hook.settle();
    expect(hook.events().slice(1)).toMatchObject([
      { type: 'drive.deleted', data: { id: drive.id, record: null } },
    ]);
  });

  test('starts with every record on request, once each though two replicas work on it', async () => {
    const { api } = await commuter();
    const hook = await endpointOf(api, { send_existing: true });
    const { signal } = new AbortController();
    await Promise.all([1, 2].map(() => deliver(app.services, hook.id, signal)));
    await hook.settle();
    const { changes } = await succeeds(api.get('/changes'));
    expect(changes).toHaveLength(4);
    const sent = hook.events().map(({ data }) => data);
    expect(sent).toHaveLength(changes.length);
    expect(sent).toEqual(expect.arrayContaining(changes.map(({ cursor, ...change }) => change)));
    for (const event of hook.events())
      expect(WEBHOOK_EVENTS.find(({ type }) => type === event.type)?.schema.parse(event)).toEqual(event);
  });

  test('retries under the same id with a fresh signature, not before Retry-After, and after a restart', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api);
    hook.failWith(429, {}, { 'retry-after': '600' });
    await succeeds(api.post('/geofences', PLACE));
    await hook.settle();
    await hook.settle(9 * MINUTE);
    expect(hook.refused).toHaveLength(1);
    expect(await hook.deliveries()).toMatchObject([{ status: 'pending', attempts: 1, response_status: 429 }]);
    await app.restart();
    hook.failWith(null);
    await hook.settle(MINUTE);
    expect(hook.received.map(idOf)).toEqual(hook.refused.map(idOf));
    expect(verify(hook.secret, hook.received[0])).toEqual(hook.refused[0]?.json);
    expect(await hook.state()).toMatchObject({ failures: 0, last_error: null });
  });

  test('loses nothing to a receiver that is down for days, and piles up no rows', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api, { enabled: false });
    hook.failWith(404);
    for (let index = 0; index < 90; index++)
      await succeeds(api.post('/geofences', { ...PLACE, name: `${index}` }));
    await succeeds(api.patch(hook.path, { enabled: true }));
    await hook.settle();
    await app.services.db.query('update webhook_deliveries set attempts = $1 where webhook_id = $2', [
      MAX_ATTEMPTS,
      hook.id,
    ]);
    for (let day = 0; day < 3; day++) await hook.settle(DAY);
    expect((await hook.deliveries('?limit=1000')).length).toBeLessThan(70);
    hook.failWith(null);
    await hook.settle(HOUR);
    expect(new Set(hook.events().map(({ data }) => data.id)).size).toBe(90);
    expect(hook.received).toHaveLength(90);

    const first = await api.get(`${hook.path}/deliveries?limit=60`);
    const after = new URL(String(first.headers.get('link')?.match(/<(.*?)>/)?.[1]), app.url).search;
    const all = [...first.body, ...(await hook.deliveries(after))];
    expect(all.map(({ event_id }) => event_id).sort()).toEqual(hook.received.map(idOf).sort());
  });

  test('gives up on an event only when the receiver takes others', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api);
    hook.failWith(422);
    await succeeds(api.post('/geofences', PLACE));
    await hook.settle();
    await app.services.db.query(
      "update webhook_deliveries set attempts = $1, due_at = due_at + interval '1 hour' where webhook_id = $2",
      [MAX_ATTEMPTS, hook.id],
    );
    hook.failWith(null);
    await succeeds(api.post('/geofences', { ...PLACE, name: 'Work' }));
    await hook.settle(MINUTE);
    hook.failWith(422);
    await hook.settle(HOUR);
    expect(await hook.deliveries()).toMatchObject([{ status: 'sent' }, { status: 'failed' }]);
  });

  test('drops an older state that waits, and marks one that is sent again', async () => {
    const { api, note } = await commuter();
    const hook = await endpointOf(api);
    hook.failWith(500);
    await note('Old');
    await hook.settle();
    await note('New');
    hook.failWith(null);
    await hook.settle(MINUTE);
    expect(hook.events().map(({ data }) => data.record.notes)).toEqual(['New']);
    const [, old] = await hook.deliveries();
    expect(old).toMatchObject({ status: 'cancelled', superseded: true });
    await succeeds(api.post(`${hook.path}/deliveries/${old.id}/resend`));
    await hook.settle();
    const [newer, again] = hook.received;
    expect(again).toMatchObject({
      body: hook.refused[0]?.body,
      headers: { 'webhook-id': old.event_id, 'voltrail-superseded': 'true' },
    });
    expect(Date.parse(again?.json.timestamp)).toBeLessThan(Date.parse(newer?.json.timestamp));
  });

  test('hears of a drive in progress once a minute, and of its end at once', async () => {
    const { api, subject } = await newUser();
    const car = await carOf(subject);
    const hook = await endpointOf(api, { event_types: ['drive.updated'] });
    const start = clock.now();
    async function report(gear: string, seconds: number): Promise<void> {
      clock.advance(start + seconds * SECOND - clock.now());
      const ts = new Date(clock.now() / MILLISECOND).toISOString();
      const values = {
        Gear: gear,
        VehicleSpeed: gear === 'D' ? 60 : 0,
        Odometer: 1000 + Math.min(seconds, 100) / 60,
      };
      await app.ingest(
        Object.entries(values).map(([field, value]) => ({ vin: car.vin, field, value, ts })),
        as('admin'),
      );
      await hook.settle();
    }
    for (let seconds = 0; seconds <= 100; seconds += 10) await report('D', seconds);
    expect(hook.events().map(({ data }) => data.record.ended_at)).toEqual([null, null]);
    for (const seconds of [105, 400, 1000]) {
      await report('P', seconds);
      const [drive] = await succeeds(api.get('/drives'));
      expect(hook.events().at(-1).data.record.ended_at).toBe(drive.ended_at);
    }
    expect(hook.events().at(-1).data.record.ended_at).not.toBeNull();
  });

  test('is turned off by a 410, and goes on from there when turned on', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api);
    hook.failWith(410);
    await succeeds(api.post('/geofences', PLACE));
    await hook.settle();
    await succeeds(api.post('/geofences', { ...PLACE, name: 'Work' }));
    await hook.settle(HOUR);
    expect(hook.refused).toHaveLength(1);
    expect(await hook.state()).toMatchObject({
      enabled: false,
      disabled_reason: expect.stringContaining('410'),
    });
    hook.failWith(null);
    await succeeds(api.patch(hook.path, { enabled: true }));
    await hook.settle();
    expect(hook.events().map(({ data }) => data.record.name)).toEqual(['Home', 'Work']);
  });

  test('signs with both secrets while they overlap, and shows no secret twice', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api);
    const url = `http://name:hush1@127.0.0.1:${hook.port}/hooks/hush2?token=hush3`;
    const moved = await succeeds(api.patch(hook.path, { url }));
    expect(moved.url).toBe(`http://***@127.0.0.1:${hook.port}/hooks/***?***`);
    await succeeds(api.put(hook.path, { url: moved.url, name: 'Mirror' }));
    const { secret } = await succeeds(api.post(`${hook.path}/rotate-secret`, { overlap_s: 60 }));
    expect(await succeeds(api.post(`${hook.path}/test`))).toMatchObject({
      status: 'sent',
      response_status: 200,
    });
    expect(hook.received[0]?.path).toBe('/hooks/hush2?token=hush3');
    for (const key of [secret, hook.secret])
      expect(verify(key, hook.received[0])).toMatchObject({ type: 'webhook.test' });
    clock.advance(MINUTE);
    hook.failWith(500, { quoted: url });
    expect(await succeeds(api.post(`${hook.path}/test`))).toMatchObject({
      status: 'failed',
      response_status: 500,
    });
    expect(verify(secret, hook.refused[0])).toBeDefined();
    expect(() => verify(hook.secret, hook.refused[0])).toThrow('No matching signature');

    const paths = ['/webhooks', `${hook.path}/deliveries`, '/system/audit', '/settings/export'];
    const replies = await Promise.all(paths.map((path) => succeeds(api.get(path))));
    const stored = await app.services.db.query('select * from webhooks');
    expect(JSON.stringify([replies, stored, app.logLines])).not.toMatch(/hush|whsec_/);
  });

  test('neither sends nor shows what it stored of a car that its user has lost', async () => {
    const { api, car, note } = await commuter();
    const guest = await newUser();
    const share = await succeeds(
      api.post(`/vehicles/${car.id}/shares`, { subject: guest.subject, level: 'viewer' }),
    );
    const hook = await endpointOf(guest.api);
    hook.failWith(500);
    await note('Private');
    await hook.settle();
    const [{ id }] = await hook.deliveries();
    await succeeds(api.delete(`/vehicles/${car.id}/shares/${share.id}`));
    hook.failWith(null);
    await hook.settle(MINUTE);
    expect(hook.events().filter(({ data }) => data.record)).toEqual([]);
    expect(hook.events().map(({ type }) => type)).toContain('vehicle.deleted');
    expect(JSON.stringify(await hook.deliveries())).not.toContain('Private');
    for (const call of [
      guest.api.get(`${hook.path}/deliveries/${id}`),
      guest.api.post(`${hook.path}/deliveries/${id}/resend`),
    ])
      expect(await refusal(call)).toBe('404 webhook_delivery_not_found');
  });

  test('gives a key or a member no more than they have', async () => {
    const { api, subject, note } = await commuter();
    const other = await carOf(subject);
    const keyWith = async (grant: object) => {
      const { id, key } = await succeeds(api.post('/api-keys', { name: 'Script', ...grant }));
      return { id, ...app.with({ authorization: `Bearer ${key}` }) };
    };
    const whole = await keyWith({ scopes: ['read', 'write'] });
    const narrow = await keyWith({ scopes: ['read', 'write'], vehicle_ids: [other.id] });
    const blind = await keyWith({ scopes: ['write'] });
    const hook = await endpointOf(api, {}, whole);
    const { url } = hook;
    expect(await refusal(narrow.post('/webhooks', { url, vehicle_ids: [other.id] }))).toBe(
      '403 KEY_VEHICLE_LIMIT',
    );
    expect(await refusal(blind.patch(hook.path, { url }))).toBe('403 KEY_SCOPE_MISSING');
    expect(await refusal(as('member').post('/webhooks', { url }))).toBe('400 OUTBOUND_REFUSED');
    await note('Before');
    await hook.settle();
    expect(await succeeds(narrow.get(`${hook.path}/deliveries`))).toEqual([]);
    await succeeds(api.post(`/api-keys/${whole.id}/revoke`));
    await note('After');
    await hook.settle();
    expect(hook.received).toHaveLength(1);
    expect(await hook.state()).toMatchObject({
      enabled: false,
      disabled_reason: expect.stringContaining('API key'),
    });
  });

  test("is sent nobody else's cars while the install runs without sign-in, and goes on afterwards", async () => {
    await commuter();
    const { api } = await newUser();
    const hook = await endpointOf(api);
    await app.restart({ FORWARD_AUTH_HEADER: '' });
    await hook.settle();
    await app.restart({ FORWARD_AUTH_HEADER: HEADER });
    await succeeds(api.post('/geofences', PLACE));
    await hook.settle();
    expect(hook.events()).toMatchObject([{ type: 'geofence.updated' }]);
  });

  test('says so when its cursor has expired, and has its old deliveries pruned', async () => {
    const { api } = await newUser();
    const hook = await endpointOf(api);
    await succeeds(api.post(`${hook.path}/test`));
    await succeeds(api.patch(hook.path, { enabled: false }));
    await hook.settle();
    await hook.settle(40 * DAY);
    for (const job of ['change-retention', 'webhook-retention']) await app.runJob(job);
    expect(await hook.deliveries()).toEqual([]);
    await succeeds(api.patch(hook.path, { enabled: true }));
    await hook.settle();
    expect(hook.events().at(-1)).toMatchObject({
      type: 'webhook.reset',
      data: { reason: 'expired', send_existing: false },
    });
    expect(await hook.state()).toMatchObject({ reset_reason: 'expired' });
  });

  test('stays as it is through a restore, and is sent the restored records after a reset', async () => {
    const { api } = await newUser();
    await succeeds(api.post('/geofences', PLACE));
    const [hook, deleted] = [await endpointOf(api, { send_existing: true }), await endpointOf(api)];
    const file = join(String(app.env.DATA_DIR), 'webhooks');
    await writeBackup(app.services.db, file, { now: clock.now() });
    await succeeds(api.delete(deleted.path));
    const { secret } = await succeeds(api.post(`${hook.path}/rotate-secret`, { overlap_s: 0 }));
    await succeeds(api.post('/geofences', { ...PLACE, name: 'Later' }));
    await hook.settle();
    const { kept } = await restoreInstall(app.services, file, { force: true });
    await hook.settle();
    expect(kept).toContainEqual(expect.stringContaining('webhook.reset'));
    expect(await succeeds(api.get('/webhooks'))).toMatchObject([{ id: hook.id, reset_reason: 'restore' }]);
    expect(hook.received.slice(2).map((request) => verify(secret, request))).toMatchObject([
      { type: 'webhook.reset', data: { reason: 'restore', send_existing: true } },
      { type: 'geofence.updated', data: { record: { name: 'Home' } } },
    ]);
  });

  test('has each of its events in the OpenAPI document', async () => {
    const { webhooks, components } = await succeeds(as('admin').get('/openapi.json'));
    expect(Object.keys(webhooks)).toEqual(WEBHOOK_EVENTS.map(({ type }) => type));
    const { $ref } = webhooks['drive.updated'].post.requestBody.content['application/json'].schema;
    const { data } = components.schemas[$ref.split('/').at(-1)].properties;
    expect(data.properties.record).toEqual({ $ref: '#/components/schemas/Drive' });
  });
});
