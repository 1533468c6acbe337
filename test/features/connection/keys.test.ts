import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { forgetSecrets } from '../../../src/cli/commands/forget-secrets.js';
import { signingKey } from '../../../src/features/connection/partner/keys.js';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { TRAILER_BYTES } from '../../../src/platform/backup/format.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { Keyring } from '../../../src/platform/secrets/index.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../../support/tesla.js';

const STREAM = { FLEET_TELEMETRY_LISTEN: '127.0.0.1:0', FLEET_TELEMETRY_HOST: 'telemetry.example.com' };

describe('the private keys of an install without ENCRYPTION_KEY', () => {
  let { app, sim, stop } = {} as LinkedApp;
  const inData = (name: string) => join(app.env.DATA_DIR, name);
  const status = async () => (await app.get('/devtools/public-key-status')).body;
  const finding = async (name: string) =>
    (await app.get('/devtools/doctor')).body.checks.find((check) => check.name === name);
  const stored = () => app.services.db.query('select name, private_part from keyring order by name');
  const privateKey = async () =>
    (await signingKey(app.services))?.export({ type: 'sec1', format: 'pem' }).toString();
  const subscribe = async () =>
    app.post('/devtools/fleet-telemetry-subscribe', { vehicle_id: await app.vehicleId(SIMULATED_VIN) });
  const backUp = (name: string) =>
    writeBackup(app.services.db, inData(name), { now: app.services.clock.now() });
  const restore = (name: string) =>
    restoreInstall(app.services, inData(name), { force: true, takeOver: false });
  let first: string;

  beforeAll(async () => {
    ({ app, sim, stop } = await startLinkedApp({ direct: true, env: { ...STREAM, ENCRYPTION_KEY: '' } }));
    first = await privateKey();
  });
  afterAll(() => stop());

  test("the proxy's file is written too, and may be deleted", async () => {
    const { private_key_file } = await status();
    expect(await readFile(private_key_file, 'utf8')).toBe(first);
    await rm(private_key_file);
    expect(await privateKey()).toBe(first);
  });

  test('are sealed under a file that the owner is told to save, and are nowhere else', async () => {
    const sealed = { private_part: expect.stringMatching(/^aes1:/) };
    expect(await stored()).toEqual([
      { name: 'partner', ...sealed },
      { name: 'stream-ca', ...sealed },
    ]);
    const file = inData('sealing.key');
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(await status()).toMatchObject({ can_sign: true, sealing_key_file: file, private_key_file: null });
    expect(app.logLines.find((line) => line.includes('Save a copy'))).toContain(file);
    expect((await finding('key')).message).toContain(file);
    expect((await subscribe()).body[0].state).toBe('pending');

    await backUp('first.voltrail');
    const backup = await readFile(inData('first.voltrail'));
    const seen = JSON.stringify([
      gunzipSync(backup.subarray(backup.indexOf('\n') + 1, -TRAILER_BYTES)).toString(),
      app.logLines,
      await app.services.db.query('select * from audit_log'),
      await status(),
    ]);
    expect(seen).toContain('stream-ca');
    for (const secret of [first.split('\n')[1], (await readFile(file, 'utf8')).trim(), 'PRIVATE KEY'])
      expect(seen).not.toContain(secret);
  });

  test('other secrets stay as they were', async () => {
    const [link] = await app.services.db.query('select access_token from vendor_links');
    expect(link.access_token).toMatch(/^plain:/);
  });

  test('a restore and a start without the file bring back the rest, and name the cars to pair', async () => {
    await rename(inData('sealing.key'), inData('saved.key'));
    const before = await stored();
    const { warnings } = await restore('first.voltrail');
    expect(warnings).toEqual([expect.stringContaining(`pair every car again: ${SIMULATED_VIN}.`)]);
    await app.restart();

    expect((await app.get('/auth/status')).body.authenticated).toBe(true);
    expect(await status()).toMatchObject({ configured: true, can_sign: false, sealing_key_file: null });
    expect(await finding('key')).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('sealing.key'),
    });
    expect((await subscribe()).status).toBe(409);
    expect(app.services.carStream.port).toBeNull();
    // As on a second replica: it must not take the keys from the one that can open them.
    await expect(
      new Keyring(app.services.config, app.services.db).add('other', { publicPart: '', privatePart: '' }),
    ).rejects.toMatchObject({ code: 'KEY_LOCKED' });
    expect([await stored(), existsSync(inData('sealing.key'))]).toEqual([before, false]);
  });

  test('the file, put back, needs no restart', async () => {
    await rename(inData('saved.key'), inData('sealing.key'));
    await app.runJob('stream-certificate');
    expect(await privateKey()).toBe(first);
    expect(app.services.carStream.port).toBeGreaterThan(0);
  });

  test('a backup from before the keys leaves them in place', async () => {
    const keyring = new Keyring(app.services.config, app.services.db);
    const rows = await keyring.setAside();
    await app.services.db.query('delete from keyring');
    await backUp('keyless.voltrail');
    await keyring.putBack(rows);
    expect((await restore('keyless.voltrail')).warnings).toEqual([]);
    expect(await privateKey()).toBe(first);
  });

  test('ENCRYPTION_KEY takes over from the file, and a proxy gets the key that the cars have', async () => {
    const { VEHICLE_COMMAND_PROXY_URL } = sim.env;
    await app.restart({ ENCRYPTION_KEY: generateKey(), VEHICLE_COMMAND_PROXY_URL });
    await rm(inData('sealing.key'));
    const { private_key_file, sealing_key_file } = await status();
    expect([await readFile(private_key_file, 'utf8'), sealing_key_file]).toEqual([first, null]);
    await rm(private_key_file);
    expect(await privateKey()).toBe(first);
  });

  test("forget-secrets deletes what is locked, and a released install's key file is then taken over", async () => {
    const file = inData('partner/private-key.pem');
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, first);
    await app.services.db.query(`update keyring set private_part = 'aes1:another:key'`);
    const replies: string[] = [];
    await app.restart({ VEHICLE_COMMAND_PROXY_URL: '' }, async () => {
      for (const confirmed of [false, true]) replies.push(await forgetSecrets(app.env, confirmed));
    });
    expect(replies).toEqual([
      expect.stringMatching(/"partner", the private key "stream-ca". Nothing was changed.*other replicas/),
      expect.stringMatching(/^Deleted/),
    ]);
    expect(app.services.carStream.port).toBeGreaterThan(0);
    expect(await readFile(file, 'utf8')).toBe(first);
    await rm(file);
    expect(await privateKey()).toBe(first);
  });

  test('a new key replaces everything that is locked', async () => {
    await app.services.db.query(`update keyring set private_part = 'aes1:another:key'`);
    expect((await app.post('/devtools/generate-keypair', {})).status).toBe(409);
    expect((await app.post('/devtools/generate-keypair', { overwrite: true })).body.can_sign).toBe(true);
    expect(await privateKey()).not.toBe(first);
    await expect.poll(async () => (await finding('telemetry-server')).status).toBe('ok');
    expect((await finding('registration')).message).toContain('holds another key');
  });

  test('a restore says when its key is not the one in the file', async () => {
    const inUse = await privateKey();
    const { warnings } = await restore('first.voltrail');
    expect(warnings).toContainEqual(expect.stringContaining(`pair every car again: ${SIMULATED_VIN}.`));
    expect(warnings.at(-1)).toContain(`another partner key than ${inData('partner/private-key.pem')}`);
    expect(await privateKey()).toBe(inUse);
  });
});
