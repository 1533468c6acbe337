import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';
import { cookieFrom, PASSWORD as password } from '../../support/sign-in.js';

const NEWER = 'another long password';
let app: TestApp;
let ada: { cookie: string };
const file = (name: string) => join(String(app.env.DATA_DIR), name);
const save = (name: string) => writeBackup(app.services.db, file(name), { now: app.services.clock.now() });
const signIn = (subject: string, secret = password, at = app) =>
  at.post('/auth/sign-in', { subject, password: secret });
const invite = (subject: string) => succeeds(app.with(ada).post('/admin/invitations', { subject }));
const accept = ({ token }) => app.post('/auth/accept', { token, password });
const addPasskey = (name: string) =>
  app.services.db.query(
    `insert into passkeys (owner_id, name, host, credential_id, public_key, counter, created_at) values (1, $1, 'localhost', $1, '', 0, now())`,
    [name],
  );

async function restore(name: string, into = app, force = true) {
  await restoreInstall(into.services, file(name), { force });
  await into.services.storedConfig.load();
}

beforeAll(async () => {
  app = await startApp();
  await app.services.registry.resolve([newVin()]);
});
afterAll(() => app.stop());

test('a backup from open mode leaves sign-in on, and its car with the admin', async () => {
  await save('open');
  ada = cookieFrom(await app.post('/auth/enable-sign-in', { subject: 'ada', password }));
  await restore('open');
  expect((await app.get('/vehicles')).status).toBe(401);
  expect((await app.with(ada).get('/vehicles')).body).toMatchObject([{ level: 'owner' }]);
});

test('old passwords, ended devices, removed passkeys and spent or revoked links stay dead', async () => {
  const lost = cookieFrom(await signIn('ada'));
  const [spent, revoked] = [await invite('bea'), await invite('cal')];
  await addPasskey('removed');
  await save('before');
  const bea = cookieFrom(await accept(spent));
  await succeeds(app.with(ada).delete(`/admin/invitations/${revoked.id}`));
  await succeeds(app.with(lost).post('/auth/sign-out'));
  await succeeds(app.with(ada).post('/auth/password', { current_password: password, password: NEWER }));
  await app.services.db.query('delete from passkeys');
  await addPasskey('added');
  await restore('before');

  const devices = await Promise.all([ada, bea, lost].map((device) => app.with(device).get('/me')));
  expect(devices.map(({ status }) => status)).toEqual([200, 200, 401]);
  expect([(await signIn('ada')).status, (await signIn('ada', NEWER)).status]).toEqual([401, 200]);
  for (const link of [spent, revoked]) expect((await accept(link)).status).toBeGreaterThanOrEqual(400);
  expect(await app.services.db.query('select name from passkeys')).toEqual([{ name: 'added' }]);
});

test('a new install needs no force, keeps its first admin signed in, and admits the old users', async () => {
  await save('moving');
  const target = await startApp();
  onTestFinished(() => target.stop());
  const mover = cookieFrom(await target.post('/auth/enable-sign-in', { subject: 'mover', password }));
  await restore('moving', target, false);
  expect((await target.with(mover).get('/me')).body).toMatchObject({ subject: 'mover', role: 'admin' });
  const there = cookieFrom(await signIn('ada', NEWER, target));
  expect((await target.with(there).get('/vehicles')).body).toHaveLength(1);
  expect((await signIn('bea', password, target)).status).toBe(200);
});
