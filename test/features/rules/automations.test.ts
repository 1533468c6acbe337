import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { formatTimestamp, HOUR, SECOND } from '../../../src/domain/time.js';
import { ManualClock } from '../../support/clock.js';
import { startHttpReceiver } from '../../support/receivers.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../../support/tesla.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
const flash = { type: 'command', command: 'flash_lights' };
let linked: LinkedApp;
let alice: ReturnType<LinkedApp['app']['as']>;
let vehicle_id: number;

const post = (body: object) =>
  alice.post('/automations', { name: 'Test', vehicle_id, trigger: 'webhook', actions: [flash], ...body });
const call = (token: string) => linked.app.post(`/automations/webhook/${token}`);
const sent = () => linked.sim.requests.filter(({ path }) => path.includes('/command/')).length;

async function create(body: object = {}) {
  for (const car of linked.cars) {
    car.advanceTo(clock.now());
    car.wake();
  }
  const reply = await post(body);
  expect(reply).toMatchObject({ status: 201 });
  return reply.body;
}

function expectRuns(id: number, runs: object[]) {
  return vi.waitFor(
    async () => {
      clock.advance(SECOND / 4);
      expect((await alice.get(`/automations/history?automation_id=${id}`)).body).toMatchObject(runs);
    },
    { timeout: 15_000, interval: 20 },
  );
}
const ran = (...statuses: string[]) => ({ status: 'ran', commands: statuses.map((status) => ({ status })) });

beforeAll(async () => {
  const env = {
    FORWARD_AUTH_HEADER: 'X-Forwarded-User',
    RATE_LIMIT_PER_MIN: '0',
    RATE_LIMIT_COMMANDS_PER_MIN: '0',
  };
  linked = await startLinkedApp({ clock, env });
  alice = linked.app.as('alice');
  vehicle_id = (await alice.get('/vehicles')).body[0].id;
});
afterAll(() => linked?.stop());

it('runs from a webhook whose token is shown once, and not after a rotation or while off', async () => {
  const { id, webhook_token } = await create({
    actions: [flash, { type: 'notification', message: 'Flashed' }],
  });
  expect((await alice.get(`/automations/${id}`)).body.webhook_token).toBeNull();
  expect((await alice.post(`/automations/${id}/test-run`)).body.would_run).toBe(true);
  expect((await call(webhook_token)).status).toBe(202);
  await expectRuns(id, [ran('succeeded')]);
  expect(sent()).toBe(1);
  const rotated = (await alice.post(`/automations/${id}/rotate-token`)).body.webhook_token;
  expect((await call(webhook_token)).status).toBe(404);
  await alice.patch(`/automations/${id}/toggle`);
  expect((await call(rotated)).status).toBe(404);
  await alice.patch(`/automations/${id}/toggle`);
  expect((await call(rotated)).status).toBe(202);
  await expectRuns(id, [ran('succeeded'), ran('succeeded')]);
  expect((await alice.graphql('{ automations { actions { command } } }')).data.automations).toHaveLength(1);
});

it.each([
  [{ trigger: 'cron', cron: '61 * * * *' }, 'cron'],
  [{ trigger: 'rule' }, 'rule_id'],
  [{ actions: [{ type: 'command', command: 'fly' }] }, 'fly'],
  [{ actions: [{ type: 'command', command: 'erase_user_data' }] }, 'destructive'],
  [{ conditions: [{ type: 'place', geofence_id: 99 }] }, 'conditions.0.geofence_id'],
])('refuses %j', async (body, named) => {
  const reply = await post(body);
  expect(reply.status).toBe(400);
  expect(JSON.stringify(reply.body)).toContain(named);
});

it('accepts every preset, and never shows a PIN', async () => {
  for (const preset of (await alice.get('/automations/presets')).body)
    await create({ ...preset, enabled: false });
  const { id } = await create({
    actions: [{ type: 'command', command: 'speed_limit_on', params: { pin: '7391' } }],
  });
  expect((await alice.put(`/automations/${id}`, { name: 'New' })).body).toMatchObject({
    name: 'New',
    actions: [{ params: { pin: '****' } }],
  });
});

it('skips on an unknown value, and drops commands while suspended', async () => {
  const before = sent();
  const { id, webhook_token } = await create({
    conditions: [{ type: 'signal', field: 'Unheard', operator: 'ne', value: 1 }],
  });
  await call(webhook_token);
  await expectRuns(id, [{ status: 'skipped', reason: expect.stringContaining('no known value') }]);
  await alice.put(`/automations/${id}`, { conditions: [] });
  await alice.post('/settings/suspend-api', { suspended: true });
  await call(webhook_token);
  await expectRuns(id, [ran('suspended'), {}]);
  await alice.post('/settings/suspend-api', { suspended: false });
  expect(sent()).toBe(before);
});

it('runs when its rule fires', async () => {
  const rule = await alice.post('/alerts/rules', {
    name: 'Low',
    vehicle_id,
    type: 'battery_low',
    threshold: 20,
  });
  const { id } = await create({ trigger: 'rule', rule_id: rule.body.id });
  await linked.app.ingest(
    [{ vin: SIMULATED_VIN, field: 'BatteryLevel', value: 10, ts: formatTimestamp(clock.now()) }],
    alice,
  );
  await expectRuns(id, [ran('succeeded')]);
});

it('runs on cron, and expires a time it slept through', async () => {
  const { id } = await create({ trigger: 'cron', cron: '* * * * *' });
  clock.advance(60 * SECOND - (clock.now() % (60 * SECOND)));
  await expectRuns(id, [ran('succeeded')]);
  clock.advance(HOUR / 10);
  await expectRuns(id, [{ status: 'expired', commands: [] }, {}]);
  await alice.delete(`/automations/${id}`);
});

it('lets a command expire that Tesla puts off', async () => {
  const { id, webhook_token } = await create();
  linked.sim.failNext(/\/command\//, { status: 429, headers: { 'retry-after': '200' }, body: {} });
  await call(webhook_token);
  await expectRuns(id, [{ commands: [{ status: 'pending', error: expect.any(String) }] }]);
  const before = sent();
  clock.advance(300 * SECOND);
  await expectRuns(id, [ran('expired')]);
  expect(sent()).toBe(before);
});

it('caps what one automation sends a car', async () => {
  const { id, webhook_token } = await create({ actions: Array(7).fill(flash) });
  const before = sent();
  for (let count = 0; count < 3; count++) await call(webhook_token);
  await expectRuns(id, [ran(...Array(6).fill('succeeded'), 'capped'), {}, {}]);
  expect(sent() - before).toBe(20);
});

it('holds a command behind one that Tesla put off, until that is withdrawn', async () => {
  const [first, second] = [await create(), await create()];
  linked.sim.failNext(/\/command\//, { status: 429, headers: { 'retry-after': '1' }, body: {} });
  await call(first.webhook_token);
  await expectRuns(first.id, [{ commands: [{ status: 'pending', error: expect.any(String) }] }]);
  await call(second.webhook_token);
  await expectRuns(second.id, [ran('pending')]);
  // Short of the retry, and the clock then stands still, so only the withdrawal can bring the queue back.
  clock.advance(2 * SECOND);
  await alice.patch(`/automations/${first.id}/toggle`);
  const history = async () => (await alice.get('/automations/history?limit=2')).body;
  await expect.poll(history).toMatchObject([ran('succeeded'), ran('cancelled')]);
});

it('keeps odd text as it is, from the saved automation to the notification', async () => {
  const odd = `? \\? ?? $1 ' " \\ {a}`;
  const receiver = await startHttpReceiver();
  onTestFinished(receiver.close);
  const config = { url: receiver.url };
  const channel = (await alice.post('/notifications', { name: odd, type: 'webhook', config })).body;
  const conditions = [{ type: 'signal', field: odd, operator: 'ne', value: odd }];
  const actions = [{ type: 'notification', message: odd }];
  const { id, webhook_token } = await create({ name: odd, conditions, actions });
  expect((await alice.put(`/automations/${id}`, {})).body).toMatchObject({ name: odd, conditions, actions });
  await alice.put(`/automations/${id}`, { conditions: [] });
  await call(webhook_token);
  await expectRuns(id, [ran()]);
  expect((await alice.get('/notifications/logs')).body).toMatchObject([{ title: odd, message: odd }]);
  await alice.delete(`/notifications/${channel.id}`);
});

it('says in a dry run that it is off, that the day is wrong or that its rule is off', async () => {
  const dryRun = async (body: object) =>
    (await alice.post(`/automations/${(await create(body)).id}/test-run`)).body;
  const refusal = (words: string) => ({ would_run: false, reason: expect.stringContaining(words) });
  const rule = { name: 'Idle', type: 'battery_low', vehicle_id, enabled: false };
  const rule_id = (await alice.post('/alerts/rules', rule)).body.id;
  expect(await dryRun({ enabled: false })).toMatchObject(refusal('switched off'));
  expect(await dryRun({ trigger: 'cron', cron: '0 0 * * 2-5' })).toMatchObject(refusal('its days'));
  expect(await dryRun({ trigger: 'cron', cron: '0 0 * * 1' })).toMatchObject({ would_run: true });
  expect(await dryRun({ trigger: 'rule', rule_id })).toMatchObject(refusal('“Idle” is switched off'));
});

it('runs by hand while it is off, past its conditions only on request', async () => {
  const conditions = [{ type: 'signal', field: 'Unheard', value: 1 }];
  const { id } = await create({ trigger: 'cron', cron: '0 0 1 1 *', enabled: false, conditions });
  expect((await alice.post(`/automations/${id}/run`)).status).toBe(202);
  await expectRuns(id, [{ manual: true, outcome: 'skipped' }]);
  await alice.post(`/automations/${id}/run`, { ignore_conditions: true });
  await expectRuns(id, [{ ...ran('succeeded'), outcome: 'succeeded', failure: null }, {}]);
  const { key } = (await alice.post('/api-keys', { name: 'No commands', scopes: ['read', 'write'] })).body;
  const headers = { authorization: `Bearer ${key}` };
  expect((await linked.app.with(headers).post(`/automations/${id}/run`)).status).toBe(403);
});

it('calls a run failed when a command was not sent, and tells its owner once', async () => {
  const receiver = await startHttpReceiver();
  onTestFinished(receiver.close);
  const config = { url: receiver.url };
  const channel = (await alice.post('/notifications', { name: 'Hook', type: 'webhook', config })).body;
  const { id, webhook_token } = await create({ name: 'Blink', actions: [flash, flash] });
  const failed = { ...ran('suspended', 'suspended'), outcome: 'failed' };
  await alice.post('/settings/suspend-api', { suspended: true });
  await call(webhook_token);
  await call(webhook_token);
  await expectRuns(id, [failed, failed]);
  await alice.post('/settings/suspend-api', { suspended: false });
  expect((await alice.get('/notifications/logs')).body).toMatchObject([
    { title: 'Blink failed', message: expect.stringContaining('suspended') },
  ]);
  await alice.delete(`/notifications/${channel.id}`);
});

it('shows automations and their runs to no other user, and to no key for another car', async () => {
  const vin = '5YJ3E1EA7KF000099';
  await linked.app.ingest(
    [{ vin, field: 'BatteryLevel', value: 50, ts: formatTimestamp(clock.now()) }],
    alice,
  );
  const withKeyFor = async (id: number) => {
    const reply = await alice.post('/api-keys', { name: `Car ${id}`, scopes: ['read'], vehicle_ids: [id] });
    expect(reply).toMatchObject({ status: 201 });
    return linked.app.with({ authorization: `Bearer ${reply.body.key}` });
  };
  const own = await withKeyFor(vehicle_id);
  const others = [linked.app.as('bob'), await withKeyFor(await linked.app.vehicleId(vin))];
  for (const path of ['/automations', '/automations/history']) {
    expect((await own.get(path)).body[0]).toMatchObject({ vehicle_id });
    for (const client of others) expect((await client.get(path)).body).toEqual([]);
  }
});

it('starts at most 60 runs an hour from a webhook', async () => {
  const { webhook_token } = await create({ actions: [{ type: 'notification', message: 'Called' }] });
  const replies = await Promise.all(Array.from({ length: 62 }, () => call(webhook_token)));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(60).fill(202), 429, 429]);
});
