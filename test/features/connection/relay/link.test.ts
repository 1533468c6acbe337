import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DAY, MINUTE, SECOND } from '../../../../src/domain/time.js';
import { SIMULATED_VIN, startLinkedApp } from '../../../support/tesla.js';
import { type RelayedApp, startRelayedApp } from './relayed-app.js';

let relayed: RelayedApp;

beforeAll(async () => {
  relayed = await startRelayedApp({ env: { ENCRYPTION_KEY: randomBytes(32).toString('base64') } });
});
afterAll(() => relayed.stop());

const command = async (name: string) =>
  relayed.app.post(`/vehicles/${await relayed.app.vehicleId(SIMULATED_VIN)}/command`, {
    command: name,
  });

describe.each(['teslemetry', 'tessie'] as const)('%s', (relay) => {
  test('refuses a token that it does not know, and stores nothing', async () => {
    const { status, body } = await relayed.app.post('/auth/relay', { relay, token: 'mistyped' });
    expect([status, body.code]).toEqual([400, 'RELAY_TOKEN_INVALID']);
    expect(await relayed.status()).toMatchObject({ authenticated: false, relay: null });
  });

  test('links with no application, and keeps the token to itself', async () => {
    const { app, linkRelay, status } = relayed;
    const token = await linkRelay(relay);
    expect(await status()).toMatchObject({ state: 'linked', relay, expires_at: null, missing_scopes: [] });
    await app.services.usage.flush();
    const stored = await app.services.db.query('select * from vendor_links');
    const shown = [await status(), (await app.get('/api-logs')).body, (await app.get('/system/audit')).body];
    expect(stored).toHaveLength(1);
    expect(JSON.stringify([stored, shown, app.logLines])).not.toContain(token);
  });

  test('commands a car that demands signatures by plain REST, with no refresh', async () => {
    const { sim, cars, clock } = relayed;
    expect(cars[0]?.signingRequired).toBe(true);
    clock.advance(DAY);
    await sim.advance();
    cars[0]?.wake();
    clock.advance(MINUTE);
    expect((await command('honk_horn')).status).toBe(200);
    expect(sim.requests.filter(({ path }) => path.includes('command')).at(-1)).toMatchObject({
      via: 'relay',
      path: `/api/1/vehicles/${SIMULATED_VIN}/command/honk_horn`,
    });
  });

  test("adds nothing to Tesla's bill, and never calls Tesla", async () => {
    const { app, sim } = relayed;
    expect((await app.get(`/vehicles/${await app.vehicleId(SIMULATED_VIN)}/state`)).status).toBe(200);
    expect((await app.services.usage.month()).spentUsd).toBe(0);
    expect(sim.requests.filter(({ via }) => via !== 'relay')).toEqual([]);
  });

  test('fetches Supercharger bills', async () => {
    const { app, sim, clock } = relayed;
    const [from, to] = [clock.now() - 30 * MINUTE, clock.now() - MINUTE];
    sim.addBilledCharge({
      vin: SIMULATED_VIN,
      site: relay,
      from,
      to,
      energyKwh: 20,
      totalDue: 9,
      currency: 'EUR',
    });
    const { body } = await app.post(`/vehicles/${await app.vehicleId(SIMULATED_VIN)}/charging-history/sync`);
    expect(body.fetched).toBeGreaterThan(0);
  });

  test('passes the doctor, and takes no telemetry configuration of ours', async () => {
    const { app } = relayed;
    // The day that passed may have broken the stream by its silence.
    await expect
      .poll(async () => {
        relayed.clock.advance(SECOND);
        return (await app.get('/devtools/doctor')).body;
      })
      .toMatchObject({ ok: true });
    const vehicle_id = await app.vehicleId(SIMULATED_VIN);
    const { body } = await app.post('/devtools/fleet-telemetry-subscribe', { vehicle_id });
    expect(body.code).toBe('NOT_THROUGH_RELAY');
    for (const list of ['errors', 'error-vins'])
      expect(await app.get(`/tesla/fleet-telemetry/${list}`)).toMatchObject({
        status: 409,
        body: { code: 'NOT_THROUGH_RELAY' },
      });
  });

  test.each([
    [402, 'insufficient_credits', 'run out of credits'],
    [402, 'vehicle_subscription_required', 'This car needs a subscription'],
    [401, 'login_required', 'Sign in with Tesla again'],
  ])('explains %i %s, and keeps the link', async (status, error, remedy) => {
    relayed.sim.failNext('honk_horn', { status, body: { response: null, error } });
    expect((await command('honk_horn')).body).toMatchObject({
      code: 'RELAY_ACCOUNT_BLOCKED',
      error: expect.stringContaining(remedy),
    });
    expect((await relayed.status()).state).toBe('linked');
  });

  test('names the scopes that the relay lacks', async () => {
    await relayed.linkRelay(relay, { scopes: ['vehicle_device_data', 'vehicle_cmds', 'vehicle_location'] });
    expect((await relayed.status()).missing_scopes).toEqual(['vehicle_charging_cmds']);
  });

  test('asks for a new token once the relay refuses the stored one', async () => {
    const { app, sim, linkRelay, status } = relayed;
    sim[relay].revoke(await linkRelay(relay));
    expect((await app.post('/vehicles/sync')).body.code).toBe('VENDOR_LINK_EXPIRED');
    expect(await status()).toMatchObject({ state: 'link_again', relay });
  });

  test("unlinks, and leaves the car and the relay's stream as they are", async () => {
    const { app, sim, linkRelay, status } = relayed;
    await linkRelay(relay);
    expect((await app.post('/auth/disconnect')).body).toMatchObject({ revoke_url: null });
    expect(await status()).toMatchObject({ authenticated: false, relay: null });
    expect((await app.get('/vehicles')).body).toHaveLength(1);
    expect(sim.requests.filter(({ method }) => method === 'DELETE')).toEqual([]);
  });
});

test('polls a relayed car although the budget for Tesla is nil', async () => {
  const { app, sim, cars, linkRelay, stop } = await startRelayedApp({ env: { POLL_ENABLED: 'true' } });
  onTestFinished(stop);
  expect((await app.put('/settings', { monthly_budget_usd: 0 })).status).toBe(200);
  await linkRelay('tessie');
  cars[0]?.startDrive({ distanceKm: 20 });
  await app.services.poller.tick();
  expect(sim.requests.filter(({ path }) => path.endsWith('/vehicle_data'))).toHaveLength(1);
  expect((await app.services.poller.status()).vehicles).toMatchObject([{ mode: 'driving' }]);
});

test('a link through the own application must be disconnected first', async () => {
  const { app, sim, link, stop } = await startLinkedApp();
  onTestFinished(stop);
  const request = { relay: 'tessie', token: sim.tessie.issueToken() };
  expect((await app.post('/auth/relay', request)).body.code).toBe('VENDOR_ALREADY_LINKED');
  await app.post('/auth/disconnect');
  expect((await app.post('/auth/relay', request)).body.relay).toBe('tessie');
  await app.post('/vehicles/sync');

  // The server has a proxy, and a relay's token must not reach it.
  const path = `/vehicles/${await app.vehicleId(SIMULATED_VIN)}/command`;
  expect((await app.post(path, { command: 'honk_horn' })).status).toBe(200);
  expect(sim.requests.at(-1)?.via).toBe('relay');

  await link();
  expect((await app.get('/auth/status')).body).toMatchObject({ state: 'linked', relay: null });
});
