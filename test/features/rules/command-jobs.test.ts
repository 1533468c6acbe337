import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { MILLISECOND, MINUTE } from '../../../src/domain/time.js';
import { SimulatedCar } from '../../../src/simulator/car/index.js';
import { ManualClock } from '../../support/clock.js';
import { type LinkedApp, startLinkedApp } from '../../support/tesla.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
const VINS = [1, 2, 3].map((n) => `5YJ3E1EA7PF00000${n}`);
const cars = VINS.map(
  (vin) => new SimulatedCar({ vin, name: 'Car', seed: 1, now: clock.now(), routine: 'idle' }),
);
let linked: LinkedApp;
let alice: ReturnType<LinkedApp['app']['as']>;
let before: number;

const sent = () => linked.sim.requests.slice(before).filter(({ path }) => /\/command\/|wake_up/.test(path));
const start = (body: object, client = alice) =>
  client.post('/command-jobs', { vehicle_ids: VINS, command: 'flash_lights', ...body });
const reaches = (id: number, counts: object) =>
  vi.waitFor(async () => {
    await linked.app.services.queue.dispatch();
    expect((await alice.get(`/command-jobs/${id}`)).body.counts).toMatchObject({ sending: 0, ...counts });
  }, 10_000);
function nextMinute() {
  for (const car of cars) {
    car.advanceTo(clock.now());
    car.wake();
  }
  clock.advance(MINUTE);
}

beforeAll(async () => {
  const env = {
    FORWARD_AUTH_HEADER: 'X-Forwarded-User',
    RATE_LIMIT_PER_MIN: '0',
    RATE_LIMIT_COMMANDS_PER_MIN: '2',
  };
  linked = await startLinkedApp({ cars, clock, env });
  alice = linked.app.as('alice');
  // The calls' own limit follows the real clock.
  vi.spyOn(linked.app.services.gate.limiter, 'admit').mockResolvedValue(undefined);
});
beforeEach(() => {
  nextMinute();
  before = linked.sim.requests.length;
});
afterAll(() => linked?.stop());

it('estimates without sending', async () => {
  expect((await start({ command: 'wake', dry_run: true })).body).toMatchObject({
    id: null,
    total: 3,
    estimate: { wakes: 3, commands: 0, cost_usd: 0.06, wait_s: 60 },
  });
  expect((await alice.get('/command-jobs')).body).toEqual([]);
  expect(sent()).toEqual([]);
});

it('commands a group at the pace of the limit, once for a key', async () => {
  const vehicle_ids = (await alice.get('/vehicles')).body.map(({ id }) => id);
  const group_id = (await alice.post('/groups', { name: 'All', vehicle_ids })).body.id;
  const order = { vehicle_ids: undefined, group_id, idempotency_key: 'one' };
  const [{ body: job }, { body: twin }] = await Promise.all([start(order), start(order)]);
  expect(twin.id).toBe(job.id);
  expect((await start({ ...order, command: 'lock' })).status).toBe(422);
  await reaches(job.id, { succeeded: 2, pending: 1 });
  nextMinute();
  await reaches(job.id, { succeeded: 3 });
  expect(sent()).toHaveLength(3);
  const page = await alice.get(`/command-jobs/${job.id}/results?limit=2`);
  expect(page.body).toMatchObject([{ status: 'succeeded', attempts: 1 }, { vin: expect.any(String) }]);
  expect(page.headers.get('link')).toContain('after=');
});

it('counts the turns of earlier jobs, cancels what waits, and shows no PIN', async () => {
  await reaches((await start({ vehicle_ids: VINS.slice(1) })).body.id, { succeeded: 2 });
  const { body: job } = await start({ command: 'speed_limit_on', params: { pin: '8264' } });
  expect(job.params).toEqual({ pin: '****' });
  await reaches(job.id, { pending: 3 });
  expect((await alice.post(`/command-jobs/${job.id}/cancel`)).body).toMatchObject({
    status: 'cancelled',
    counts: { cancelled: 3 },
  });
  expect(sent()).toHaveLength(2);
});

it('stops when its key is revoked', async () => {
  const { body: key } = await alice.post('/api-keys', { name: 'Depot', scopes: ['command'] });
  const { body: job } = await start({}, linked.app.with({ authorization: `Bearer ${key.key}` }));
  await reaches(job.id, { succeeded: 2, pending: 1 });
  await alice.post(`/api-keys/${key.id}/revoke`);
  nextMinute();
  await reaches(job.id, { succeeded: 2, failed: 1 });
  expect((await alice.get(`/command-jobs/${job.id}/results?status=failed`)).body).toMatchObject([
    { error_code: 'FORBIDDEN' },
  ]);
});

it('goes on after a restart, at the same pace', async () => {
  const { body: job } = await start({});
  await reaches(job.id, { succeeded: 2, pending: 1 });
  await linked.app.restart();
  vi.spyOn(linked.app.services.gate.limiter, 'admit').mockResolvedValue(undefined);
  await reaches(job.id, { succeeded: 2, pending: 1 });
  nextMinute();
  await reaches(job.id, { succeeded: 3 });
  expect(sent()).toHaveLength(3);
});

it('asks for a second factor before a destructive command, over GraphQL too', async () => {
  const dave = linked.app.as('dave');
  const [{ id }] = (await alice.get('/vehicles')).body;
  await alice.post(`/vehicles/${id}/shares`, { subject: 'dave', level: 'driver' });
  const totp = URI.parse((await dave.post('/auth/totp/enroll')).body.otpauth_url) as TOTP;
  const code = totp.generate({ timestamp: clock.now() / MILLISECOND });
  const [backup] = (await dave.post('/auth/totp/verify', { code })).body.backup_codes;
  const order = { vehicle_ids: [id], command: 'erase_user_data' };
  expect((await start(order, dave)).body.code).toBe('SUDO_REQUIRED');
  const { errors } = await dave.graphql(`mutation { fleetCommandEraseUserData(vehicleIds: [${id}]) { id } }`);
  expect(errors).toMatchObject([{ extensions: { code: 'SUDO_REQUIRED' } }]);
  expect((await start({ ...order, dry_run: true }, dave)).status).toBe(202);
  expect(sent()).toEqual([]);
  const { sudo_token } = (await dave.post('/auth/totp/sudo', { code: backup })).body;
  const elevated = linked.app.with({ 'x-forwarded-user': 'dave', 'x-sudo-token': sudo_token });
  expect((await start(order, elevated)).status).toBe(202);
  await vi.waitFor(() => expect(sent()).toHaveLength(1), 10_000);
});

it("refuses others' cars, an unclear target, and what the budget cannot pay", async () => {
  expect((await start({}, linked.app.as('bob'))).status).toBe(403);
  expect((await start({ vehicle_ids: undefined })).status).toBe(400);
  await alice.request('PUT', '/settings', { monthly_budget_usd: 0.01 });
  expect((await start({ command: 'wake' })).body.code).toBe('OVER_BUDGET');
  expect(sent()).toEqual([]);
});
