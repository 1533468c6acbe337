import { readFile, stat } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { HOUR, MINUTE } from '../../../src/domain/time.js';
import { DEFAULT_FIELDS } from '../../../src/features/connection/streaming/fields.js';
import { SimulatedCar } from '../../../src/simulator/index.js';
import type { RawSignal } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { runVoltrail } from '../../support/process.js';
import { type LinkedApp, startLinkedApp } from '../../support/tesla.js';

const DOMAIN = 'cars.example.com';
const CONFIG = '/devtools/fleet-telemetry-config';
const SUBSCRIBE = '/devtools/fleet-telemetry-subscribe';
const clock = new ManualClock('2026-03-02T09:00:00Z');
const [car, spare] = [1, 2].map(
  (seed) =>
    new SimulatedCar({
      vin: `5YJ3E1EA7KF00000${seed}`,
      name: `Car ${seed}`,
      seed,
      now: clock.now(),
      routine: 'idle',
    }),
) as [SimulatedCar, SimulatedCar];

describe('from a new application to a streaming car, step by step', () => {
  let { app, sim, link, stop } = {} as LinkedApp;
  let id: number;
  let spareId: number;
  const nextStep = async () => (await app.get('/devtools/doctor')).body.next_step;
  const stateOf = async (vehicleId: number) =>
    (await app.get(`${CONFIG}?vehicle_id=${vehicleId}`)).body[0].state;
  const deletions = () =>
    sim.requests.filter(
      ({ method, path, status }) => method === 'DELETE' && path.includes(spare.vin) && status === 200,
    ).length;

  beforeAll(async () => {
    ({ app, sim, link, stop } = await startLinkedApp({
      clock,
      cars: [car, spare],
      linked: false,
      paired: false,
      registered: false,
      env: { RATE_LIMIT_COMMANDS_PER_MIN: '0' },
    }));
    await app.restart({
      FLEET_TELEMETRY_HOST: `telemetry.${DOMAIN}`,
      FLEET_TELEMETRY_CA_FILE: sim.env.VEHICLE_COMMAND_PROXY_CA_FILE,
    });
  });
  afterAll(() => stop());

  test('a key is made once, kept private and served at both paths', async () => {
    const served = (name: string) =>
      fetch(`${app.url}/.well-known/appspecific/com.${name}.3p.public-key.pem`);
    expect(await nextStep()).toContain('generate-keypair');
    expect((await served('tesla')).status).toBe(404);

    const { body } = await app.post('/dev-tools/generate-keypair');
    const secret = await readFile(body.private_key_file, 'utf8');
    expect(secret).toContain('EC PRIVATE KEY');
    expect((await stat(body.private_key_file)).mode & 0o777).toBe(0o600);
    expect(JSON.stringify([body, app.logLines])).not.toContain(secret.split('\n')[1]);
    for (const name of ['tesla', 'vendor']) expect(await (await served(name)).text()).toBe(body.public_key);

    expect((await app.post('/devtools/generate-keypair')).body.code).toBe('PARTNER_KEY_EXISTS');
    expect(await readFile(body.private_key_file, 'utf8')).toBe(secret);
  });

  test("registration passes on Tesla's refusal, then succeeds", async () => {
    expect(await nextStep()).toContain('register-partner');
    expect((await app.post('/devtools/register-partner', { domain: `https://${DOMAIN}` })).body.code).toBe(
      'BAD_REQUEST',
    );
    const refused = await app.post('/devtools/register-partner', { domain: DOMAIN });
    expect(refused).toMatchObject({
      status: 400,
      body: { details: { error: expect.stringContaining('download failed') } },
    });

    sim.resolveDomain(DOMAIN, app.url);
    expect((await app.post('/devtools/register-partner', { domain: DOMAIN })).body.response.domain).toBe(
      DOMAIN,
    );
    expect((await app.get(`/devtools/partner-public-key?domain=${DOMAIN}`)).body).toEqual({
      response: { public_key: (await app.get('/devtools/public-key-status')).body.public_key },
      verification: { remote_key_found: true, matches_local: true, local_key_configured: true },
    });
  });

  test('a replaced key must be registered again', async () => {
    await app.post('/devtools/generate-keypair', { overwrite: true });
    expect(await nextStep()).toContain('holds another key');
    await app.post('/devtools/register-partner', { domain: DOMAIN });
    expect(await nextStep()).toContain('/auth/login');
  });

  test('the account links and syncs', async () => {
    await link();
    [id, spareId] = [await app.vehicleId(car.vin), await app.vehicleId(spare.vin)];
    expect((await app.get('/dev-tools/token-info')).body.valid).toBe(true);
    expect((await app.get('/devtools/user/region')).body.response.region).toBe('na');
    expect((await app.get('/dev-tools/test-api')).body.reachable).toBe(true);
  });

  test('a car is skipped until it is paired', async () => {
    const pairing = async () => (await app.post('/devtools/pair-vehicle-key', { vehicle_id: id })).body;
    const pairing_url = `https://tesla.com/_ak/${DOMAIN}?vin=${car.vin}`;
    expect(await pairing()).toMatchObject({ pairing_url, key_paired: false });
    expect(await nextStep()).toContain(pairing_url);
    expect((await app.post(SUBSCRIBE, { vehicle_id: id })).body[0].state).toBe('skipped');

    for (const { vin } of [car, spare]) sim.pair(vin);
    expect((await pairing()).key_paired).toBe(true);
    await app.post(SUBSCRIBE, { vehicle_id: id });
    expect(await stateOf(id)).toBe('active');
  });

  test('a bad request does not reach Tesla', async () => {
    const before = sim.requests.length;
    const fields = [{ field: 'Sock', interval_seconds: 1 }];
    for (const body of [{}, { vehicle_id: id, fields }])
      expect((await app.post(SUBSCRIBE, body)).status).toBe(400);
    expect(sim.requests.length).toBe(before);
  });

  test("a group's configuration follows its members", async () => {
    const group = (await app.post('/groups', { name: 'Pool' })).body.id;
    await app.post(SUBSCRIBE, { group_id: group, fields: [{ field: 'Soc', interval_seconds: 60 }] });
    await app.post(`/groups/${group}/vehicles`, { vehicle_ids: [id, spareId] });
    await vi.waitFor(async () => expect(await stateOf(spareId)).toBe('active'), 10_000);
    expect((await app.get(CONFIG)).body.map(({ fields }: { fields: unknown }) => fields)).toEqual([
      DEFAULT_FIELDS,
      { Soc: { interval_seconds: 60 } },
    ]);

    await app.delete(`/groups/${group}`);
    await vi.waitFor(() => expect(deletions()).toBe(1), 10_000);
    expect([await stateOf(id), await stateOf(spareId)]).toEqual(['active', 'off']);
  });

  test("a deleted vehicle's configuration goes too, even after a fault", async () => {
    await app.post(SUBSCRIBE, { vehicle_id: spareId });
    sim.failNext(`${spare.vin}/fleet_telemetry_config`, { status: 503 });
    expect((await app.delete(`/vehicles/${spareId}`)).status).toBe(200);
    await app.services.streaming.reconcile();
    expect(deletions()).toBe(2);
  });

  test('a streamed drive is recorded, and a command reaches the car', async () => {
    expect(await nextStep()).toContain('streamed nothing');
    sim.streamTo(async (signals) => void (await app.ingest(signals as RawSignal[])));
    car.startDrive({ distanceKm: 5 });
    clock.advance(25 * MINUTE);
    await sim.advance();
    const { body } = await app.get(`/drives?vehicle_id=${id}`);
    const drives = body.drives ?? body;
    expect(drives).toHaveLength(1);
    expect(drives[0].distance_m / (car.truth.drives[0]?.distanceM ?? 0)).toBeCloseTo(1, 1);

    car.wake();
    clock.advance(MINUTE);
    expect((await app.post(`/vehicles/${id}/command`, { command: 'unlock' })).status).toBe(200);
    expect(car.vehicleData(['vehicle_state'])).toMatchObject({ vehicle_state: { locked: false } });
    expect(await nextStep()).toBeNull();
  });

  test('the doctor command works through the running server', async ({ skip }) => {
    skip(Boolean(app.env.DATABASE_URL), "With PostgreSQL it runs by itself, on the system's clock");
    expect(await runVoltrail(app.env, ['doctor'])).toMatchObject({
      stdout: expect.stringContaining('Everything works.'),
    });
  });

  test('streaming errors are listed', async () => {
    sim.addTelemetryError(car.vin, 'tls', 'unknown authority');
    expect((await app.get('/tesla/fleet-telemetry/errors')).body).toMatchObject([
      { vin: car.vin, error: 'unknown authority' },
    ]);
    expect((await app.get('/vendor/fleet-telemetry/error-vins')).body).toEqual([car.vin]);
  });

  test('a dropped configuration is noticed unasked', async () => {
    sim.dropTelemetryConfigs();
    clock.advance(HOUR);
    await vi.waitFor(async () => expect((await app.get(CONFIG)).body[0].state).toBe('dropped'), 10_000);
    expect(await nextStep()).toContain('no longer holds');
  });

  test('the owner stops the stream and disconnects', async () => {
    await app.post(SUBSCRIBE, { vehicle_id: id });
    expect((await app.delete(`${CONFIG}?vehicle_id=${id}`)).status).toBe(200);
    expect(sim.requests.at(-1)).toMatchObject({ method: 'DELETE', status: 200 });
    expect(await stateOf(id)).toBe('off');
    await app.post('/auth/disconnect');
    expect((await app.post(SUBSCRIBE, { vehicle_id: id })).body.code).toBe('VENDOR_NOT_LINKED');
  });
});
