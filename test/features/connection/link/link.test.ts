import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { formatTimestamp, HOUR, MINUTE, SECOND } from '../../../../src/domain/time.js';
import { Links } from '../../../../src/features/connection/link/links.js';
import { Leases } from '../../../../src/platform/leases.sql.js';
import { SimulatedCar } from '../../../../src/simulator/index.js';
import { ManualClock } from '../../../support/clock.js';
import { type LinkedApp, startLinkedApp } from '../../../support/tesla.js';

const VIN = '5YJ3E1EA7KF000001';
const VINS = [VIN, '5YJ3E1EA7KF000002', '5YJ3E1EA7KF000003'];
const clock = new ManualClock('2026-03-02T10:00:00Z');
let world: LinkedApp;
let id: number;
let aliceId: number;

const alice = () => world.app.as('alice');
const sent = (pattern: RegExp) => world.sim.requests.filter(({ path }) => pattern.test(path)).length;
const LIST = /\/vehicles(\?|$)/;
const TOKEN = /\/token$/;

beforeAll(async () => {
  world = await startLinkedApp({
    clock,
    pageSize: 2,
    cars: VINS.map(
      (vin, seed) => new SimulatedCar({ vin, name: `Car ${seed}`, seed, now: clock.now(), routine: 'idle' }),
    ),
    env: {
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
      ENCRYPTION_KEY: Buffer.alloc(32, 7).toString('base64'),
      RATE_LIMIT_COMMANDS_PER_MIN: '0',
      VENDOR_TIMEOUT_S: '2',
    },
  });
  // The poller would take the faults that these tests set up.
  await world.app.services.scheduler.stop();
  id = await world.app.vehicleId(VIN);
  aliceId = (await world.app.services.tesla.linkedVehicles())[0]?.userId ?? 0;
});
afterAll(() => world.stop());

async function consent(user: string) {
  const login = await world.app.as(user).get('/auth/login');
  const page = await fetch(login.headers.get('location') ?? '', { redirect: 'manual' });
  return `/auth/callback${new URL(page.headers.get('location') ?? '').search}`;
}

describe('login', () => {
  it('asks for the exact scopes', async () => {
    const { headers } = await alice().get('/auth/login');
    expect(new URL(headers.get('location') ?? '').searchParams.get('scope')).toBe(
      'openid offline_access vehicle_device_data vehicle_location vehicle_cmds vehicle_charging_cmds',
    );
  });

  it('takes a state once, with no identity, but not from another user', async () => {
    expect((await world.app.as('bob').get(await consent('carol'))).body.code).toBe('VENDOR_LOGIN_FAILED');
    const callback = await consent('alice');
    expect((await world.app.get(callback)).status).toBe(200);
    expect((await world.app.get(callback)).status).toBe(400);
    expect((await world.app.get('/auth/callback')).status).toBe(400);
    expect((await world.app.as('carol').get('/auth/status')).body.state).toBe('not_linked');
  });

  it('keeps tokens out of the database and the log', async () => {
    const { token } = await world.app.services.tesla.links.credential(aliceId);
    const rows = await world.app.services.db.query('select * from vendor_links');
    expect(rows).toHaveLength(1);
    expect(JSON.stringify([rows, world.app.logLines])).not.toContain(token);
  });
});

describe('vehicles', () => {
  it('syncs every page', async () => {
    const { body } = await alice().get('/vehicles');
    expect(body.map((car: { display_name: string }) => car.display_name)).toEqual([
      'Car 0',
      'Car 1',
      'Car 2',
    ]);
  });

  it('keeps a big id exact, and brings back a deleted vehicle', async () => {
    const vin = '5YJ3E1EA7KF000003';
    await alice().delete(`/vehicles/${await world.app.vehicleId(vin)}`);
    const entries = [
      { vin, id_s: '64893261405432383', state: 'asleep', display_name: '<invalid>' },
      { vin: null },
    ];
    world.sim.failNext(LIST, { status: 200, body: { response: entries } });
    expect((await alice().post('/vehicles/sync')).body.count).toBe(1);
    expect((await alice().get(`/vehicles/${await world.app.vehicleId(vin)}`)).body).toMatchObject({
      vehicle_id: '64893261405432383',
      state: 'asleep',
      display_name: null,
      healthy: true,
    });
    expect((await alice().get(`/vehicles/${id}`)).body.healthy).toBe(false);
    await alice().post('/vehicles/sync');
  });

  it('neither wakes nor pays for a sleeping car, and records an awake one', async () => {
    clock.advance(HOUR);
    const before = sent(/vehicle_data|wake_up/);
    expect((await alice().get(`/vehicles/${id}/state`)).body.code).toBe('VEHICLE_ASLEEP');
    expect(sent(/vehicle_data|wake_up/)).toBe(before);

    expect((await alice().post(`/vehicles/${id}/wake`)).status).toBe(200);
    clock.advance(MINUTE + SECOND);
    const { body } = await alice().get(`/vehicles/${id}/state`);
    expect(body.charge_state.battery_level).toBeGreaterThan(0);
    expect((await alice().get(`/vehicles/${id}`)).body.latitude).toBe(body.drive_state.latitude);
  });

  it('answers a 408 from a car listed online with 409, and no repeat or wake', async () => {
    const before = sent(/vehicle_data|wake_up/);
    world.sim.failNext(/vehicle_data/, { status: 408, body: { error: 'vehicle unavailable' } });
    expect((await alice().get(`/vehicles/${id}/state`)).status).toBe(409);
    expect(sent(/vehicle_data|wake_up/)).toBe(before + 1);
  });

  it('keeps one drive across a 401 between two samples', async () => {
    const start = formatTimestamp(clock.now());
    world.cars[0]?.startDrive({ distanceKm: 30 });
    for (let sample = 0; sample < 4; sample++) {
      clock.advance(MINUTE);
      if (sample === 2) world.sim.expireTokens();
      expect((await alice().get(`/vehicles/${id}/state`)).status).toBe(200);
    }
    await world.app.services.worker.drain();
    expect((await alice().get(`/drives?vehicle_id=${id}&start=${start}`)).body).toHaveLength(1);
  });
});

describe('faults', () => {
  it.each([
    [{ status: 503, body: '<html>Down</html>' }, 'VENDOR_ERROR'],
    [{ status: 200, body: { response: 'no list' } }, 'VENDOR_ERROR'],
    [{ status: 412, body: { error: 'must be registered' } }, 'VENDOR_PARTNER_NOT_REGISTERED'],
    [{ status: 421, body: { error: 'user out of region' } }, 'VENDOR_WRONG_REGION'],
    [{ status: 403, body: { error: 'account disabled: EXCEEDED_LIMIT' } }, 'VENDOR_BILLING_LIMIT'],
    [{ status: 200, hang: true }, 'VENDOR_TIMEOUT'],
  ])('explains %j', async (fault, code) => {
    world.sim.failNext(LIST, fault);
    expect(await alice().post('/vehicles/sync')).toMatchObject({ status: 502, body: { code } });
  });

  it('follows a 421', async () => {
    const error = `user out of region, use base URL: ${world.sim.env.VENDOR_API_BASE_URL}, see the guide`;
    world.sim.failNext(LIST, { status: 421, body: { error } });
    expect((await alice().post('/vehicles/sync')).body.count).toBe(3);
  });

  it('sends nothing during the wait of a 429', async () => {
    world.sim.failNext(LIST, { status: 429, headers: { 'retry-after': '120' } });
    expect((await alice().post('/vehicles/sync')).body.code).toBe('VENDOR_API_RATE_LIMITED');
    const before = sent(LIST);
    clock.advance(100 * SECOND);
    expect((await alice().post('/vehicles/sync')).headers.get('retry-after')).toBe('20');
    expect(sent(LIST)).toBe(before);
    clock.advance(20 * SECOND);
    expect((await alice().post('/vehicles/sync')).status).toBe(200);
  });
});

describe('tokens', () => {
  it('refreshes only inside the window, and once across replicas', async () => {
    const { services } = world.app;
    const replica = new Links({ ...services, leases: new Leases(services.db) }, services.tesla.oauth);
    await alice().post('/auth/refresh');
    const before = sent(TOKEN);
    await replica.refreshDue();
    expect(sent(TOKEN)).toBe(before);
    clock.advance(8 * HOUR - 10 * MINUTE);
    await Promise.all([replica.refreshDue(), replica.refreshDue(), services.tesla.links.refreshDue()]);
    expect(sent(TOKEN)).toBe(before + 1);
  });

  it('keeps the link through an outage of the token host', async () => {
    world.sim.failNext(TOKEN, { status: 503 });
    expect((await alice().post('/auth/refresh')).status).toBe(502);
    expect((await alice().post('/auth/refresh')).status).toBe(200);
  });

  it('asks to link again after a spent token, and stops trying', async () => {
    world.sim.revokeTokens();
    expect((await alice().post('/vehicles/sync')).body.code).toBe('VENDOR_LINK_EXPIRED');
    const before = world.sim.requests.length;
    expect((await alice().post('/auth/refresh')).status).toBe(401);
    expect(world.sim.requests).toHaveLength(before);
    expect((await alice().get('/auth/status')).body).toMatchObject({
      authenticated: false,
      state: 'link_again',
    });
    await world.link();
  });

  it("makes a later user a driver, whose link serves once the owner's is gone", async () => {
    const bob = world.app.as('bob');
    await world.link(bob);
    expect((await bob.delete(`/vehicles/${id}`)).status).toBe(403);
    expect((await world.app.services.tesla.linkedVehicles())[0]?.userId).toBe(aliceId);
    expect((await alice().post('/auth/disconnect')).body.revoke_url).toContain('revoke_client_id=');
    expect((await alice().post('/vehicles/sync')).body.code).toBe('VENDOR_NOT_LINKED');
    expect((await alice().post(`/vehicles/${id}/wake`)).status).toBe(200);
    expect((await bob.post(`/vehicles/${id}/wake`)).status).toBe(200);
  });

  it('names missing scopes', async () => {
    world.sim.grantScopes(['openid', 'offline_access', 'vehicle_device_data', 'vehicle_cmds']);
    await world.link();
    expect((await alice().get('/auth/status')).body.missing_scopes).toEqual([
      'vehicle_location',
      'vehicle_charging_cmds',
    ]);
  });
});
