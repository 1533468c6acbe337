import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY, formatTimestamp, HOUR, MINUTE, type Micros } from '../../../../src/domain/time.js';
import { readOwnCertificate } from '../../../../src/features/connection/streaming/certificate-files.js';
import { type Certificate, issueCertificate, SERVER_AUTH } from '../../../../src/platform/certificates.js';
import { systemClock } from '../../../../src/platform/clock.js';
import { ManualClock } from '../../../support/clock.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../../../support/tesla.js';

const HOST = 'telemetry.example.com';
const CONFIG = '/devtools/fleet-telemetry-config';
const clock = new ManualClock(systemClock.now());

const issue = (name: string, more: object = {}) =>
  issueCertificate({ name, now: systemClock.now(), lifetime: 400 * DAY, ...more });
const leafOf = (issuer: Certificate, more: object = {}) =>
  issue(HOST, { issuer, hosts: [HOST], usages: [SERVER_AUTH], ...more });

describe('a stream with no proxy', () => {
  let { app, sim, link, stop } = {} as LinkedApp;
  let id: number;
  let counted = 0;
  const sent = () => sim.requests.filter(({ path }) => path.endsWith('fleet_telemetry_config_jws')).length;
  const status = async () => (await app.get(CONFIG)).body[0];
  const held = async () =>
    (
      await app.services.tesla.forVehicle(id, {
        method: 'GET',
        path: `/vehicles/${SIMULATED_VIN}/fleet_telemetry_config`,
      })
    ).body.response.config;
  const finding = async (name: string) =>
    (await app.get('/devtools/doctor')).body.checks.find((check) => check.name === name);
  /** How many configurations went out since it was last asked, after one more round. */
  async function sentAfter(time: Micros) {
    const before = counted;
    clock.advance(time);
    await app.runJob('stream-configs');
    counted = sent();
    return counted - before;
  }
  /** Checked as a car checks it: by the `ca` that Tesla holds. */
  async function presented(): Promise<X509Certificate> {
    const { ca } = await held();
    const socket = connect({ host: '127.0.0.1', port: app.services.carStream.port, servername: HOST, ca });
    await once(socket, 'secureConnect');
    const certificate = socket.getPeerX509Certificate();
    socket.on('error', () => {}).destroy();
    return certificate;
  }
  const files = () => ({
    FLEET_TELEMETRY_CERT_FILE: join(app.env.DATA_DIR, 'cert.pem'),
    FLEET_TELEMETRY_KEY_FILE: join(app.env.DATA_DIR, 'key.pem'),
    FLEET_TELEMETRY_CA_FILE: join(app.env.DATA_DIR, 'ca.pem'),
  });
  async function install(leaf: Certificate, issuer: Certificate) {
    await writeFile(files().FLEET_TELEMETRY_CERT_FILE, leaf.cert + issuer.cert);
    await writeFile(files().FLEET_TELEMETRY_KEY_FILE, leaf.key);
  }

  beforeAll(async () => {
    const env = { FLEET_TELEMETRY_LISTEN: '127.0.0.1:0', FLEET_TELEMETRY_HOST: HOST };
    ({ app, sim, link, stop } = await startLinkedApp({ direct: true, clock, env }));
    id = await app.vehicleId(SIMULATED_VIN);
  });
  afterAll(() => stop());

  test('is configured with our own signature and authority, and then left alone', async () => {
    await app.post('/devtools/fleet-telemetry-subscribe', { vehicle_id: id });
    expect(await held()).toMatchObject({ hostname: HOST, port: 4443, alert_types: ['service', 'customer'] });
    expect((await presented()).issuer).toBe('CN=Voltrail stream CA');
    expect([await sentAfter(0), await sentAfter(HOUR)]).toEqual([1, 0]);
    expect((await status()).state).toBe('active');
    const { checks } = (await app.get('/devtools/doctor')).body;
    expect(checks.filter((check) => check.status !== 'ok')).toMatchObject([
      { name: 'signals', message: expect.stringContaining(`${HOST}:4443 reaches Voltrail`) },
    ]);
  });

  test('is sent again when Tesla holds something else', async () => {
    sim.configureStreaming(SIMULATED_VIN);
    expect((await app.get(`${CONFIG}?vehicle_id=${id}`)).body[0].message).toContain(
      '(certificate chain, fields, alert types)',
    );
    expect(await sentAfter(0)).toBe(1);
    expect([await sentAfter(HOUR), (await status()).state]).toEqual([0, 'active']);
  });

  test('is sent again when it was dropped, ever more slowly', async () => {
    sim.dropTelemetryConfigs();
    expect([await sentAfter(HOUR), (await status()).state]).toEqual([0, 'dropped']);
    for (const _ of [1, 2]) sim.failNext('_jws', { status: 503 });
    expect([await sentAfter(15 * MINUTE), (await status()).state]).toEqual([1, 'failed']);
    const rounds = [await sentAfter(HOUR), await sentAfter(HOUR), await sentAfter(HOUR)];
    expect(rounds).toEqual([1, 0, 1]);
    expect([await sentAfter(HOUR), (await status()).state]).toEqual([0, 'active']);
  });

  test('waits for the budget', async () => {
    const setBudget = (usd: number) =>
      app.services.db.query('update install set monthly_budget_usd = $1', [usd]);
    await setBudget(0);
    await app.restart({ FLEET_TELEMETRY_PORT: '8443' });
    expect(await sentAfter(0)).toBe(0);
    expect((await status()).message).toMatch(/\(port\).*budget/);
    await setBudget(10);
    await app.restart();
    await sentAfter(0);
    expect((await held()).port).toBe(8443);
  });

  test('gets a new leaf in time, under the same authority', async () => {
    const { fingerprint } = await presented();
    await app.runJob('stream-certificate');
    expect((await presented()).fingerprint).toBe(fingerprint);
    expect(await sentAfter(31 * DAY)).toBe(0);
    await app.runJob('stream-certificate');
    expect((await presented()).fingerprint).not.toBe(fingerprint);
  });

  test("follows the operator's files through a renewal that changes the chain, and warns of their end", async () => {
    const root = await issue('Root', { authority: true });
    const [one, two] = await Promise.all(
      ['One', 'Two'].map((name) => issue(name, { authority: true, issuer: root })),
    );
    await writeFile(files().FLEET_TELEMETRY_CA_FILE, root.cert);
    await install(await leafOf(one), one);
    await app.restart(files());
    await sentAfter(0);
    expect((await presented()).issuer).toBe('CN=One');

    const renewed = await leafOf(two, { lifetime: 40 * DAY });
    await writeFile(files().FLEET_TELEMETRY_KEY_FILE, renewed.key);
    await expect(app.runJob('stream-certificate')).rejects.toThrow('is not the key of');
    expect((await presented()).issuer).toBe('CN=One');

    expect(
      (await app.post('/alerts/rules', { name: 'Connection', type: 'connection_broken', vehicle_id: id }))
        .status,
    ).toBe(201);
    await install(renewed, two);
    await app.runJob('stream-certificate');
    await expect.poll(async () => (await held()).ca).toBe(two.cert + root.cert);
    expect((await presented()).issuer).toBe('CN=Two');

    const warning = `in FLEET_TELEMETRY_CERT_FILE expires on`;
    expect((await finding('telemetry-server')).message).toContain(warning);
    await app.runJob('stream-certificate');
    expect(app.logLines.filter((line) => line.includes(warning))).toHaveLength(1);
    await app.ingest([{ vin: SIMULATED_VIN, field: 'Soc', value: 50, ts: formatTimestamp(clock.now()) }]);
    clock.advance(MINUTE);
    await app.runJob('alert-upkeep');
    await app.services.worker.drain();
    expect(JSON.stringify((await app.get('/alerts')).body)).toContain("server's certificate");
  });

  test('files that do not fit are named', async () => {
    const { config } = app.services;
    const { FLEET_TELEMETRY_CERT_FILE: cert, FLEET_TELEMETRY_KEY_FILE: key } = files();
    for (const [changes, host, fault] of [
      [{}, 'other.example.com', 'is not for other.example.com'],
      [{ FLEET_TELEMETRY_KEY_FILE: undefined }, HOST, 'Set FLEET_TELEMETRY_KEY_FILE too'],
      [{ FLEET_TELEMETRY_KEY_FILE: cert }, HOST, 'holds no PEM private key'],
      [{ FLEET_TELEMETRY_CERT_FILE: key }, HOST, 'holds no PEM certificate'],
      [{ FLEET_TELEMETRY_CA_FILE: `${cert}.gone` }, HOST, 'FLEET_TELEMETRY_CA_FILE cannot be read (ENOENT)'],
    ])
      await expect(readOwnCertificate({ ...config, ...changes }, host)).rejects.toThrow(fault);
  });

  test('ends with its account, and comes back with a new link', async () => {
    await sentAfter(0);
    expect((await app.post('/auth/disconnect')).body.still_streaming).toEqual([]);
    expect(sim.requests.filter(({ method }) => method === 'DELETE')).toMatchObject([{ status: 200 }]);
    expect(await status()).toMatchObject({ state: 'off', fields: null });
    expect(await sentAfter(HOUR)).toBe(0);
    await link();
    expect(await sentAfter(0)).toBe(1);
  });

  test('is named when Tesla cannot be told to end it', async () => {
    sim.failNext(`${SIMULATED_VIN}/fleet_telemetry_config`, { status: 503 });
    expect((await app.post('/auth/disconnect')).body).toMatchObject({
      still_streaming: [SIMULATED_VIN],
      message: expect.stringContaining(SIMULATED_VIN),
    });
    expect((await app.get('/auth/status')).body.state).toBe('not_linked');
  });
});
