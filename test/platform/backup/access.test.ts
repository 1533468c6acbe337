import { join } from 'node:path';
import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { restoreTask } from '../../../src/cli/tasks/restore.js';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { Keyring } from '../../../src/platform/secrets/index.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { type Car, HEADER, household, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { scenario } from '../../support/scenarios.js';

const env = { FORWARD_AUTH_HEADER: HEADER, ENCRYPTION_KEY: generateKey(), RATE_LIMIT_PER_MIN: '0' };
let app: TestApp;
const { as, carOf, seenBy, userId } = household(() => app);
const file = (name: string) => join(String(app.env.DATA_DIR), name);
const save = (name: string) => writeBackup(app.services.db, file(name), { now: app.services.clock.now() });
const restore = (name: string, into = app) => restoreInstall(into.services, file(name), { force: true });
const share = (car: Car, subject: string, level = 'viewer') =>
  succeeds(as('ann').post(`/vehicles/${car.id}/shares`, { subject, level }));
const sharesOf = async (car: Car) =>
  (await succeeds(as('ann').get(`/vehicles/${car.id}/shares`))).map(
    ({ subject, level }) => `${subject} ${level}`,
  );
const newKey = (user: string, more = {}) => succeeds(as(user).post('/api-keys', { name: 'Script', ...more }));
const withKey = ({ key }, on = app) => on.with({ authorization: `Bearer ${key}` }).get('/vehicles');
const link = (owner: number, token: string) =>
  app.services.db.query(
    `insert into vendor_links (owner_id, access_token, revision) values ($1, $2, gen_random_uuid())
     on conflict (owner_id) do update set access_token = $2, revision = gen_random_uuid()`,
    [owner, app.services.secrets.seal(token)],
  );
const webhook = (car: Car) =>
  succeeds(
    as('ann').post('/automations', {
      name: 'Hook',
      vehicle_id: car.id,
      trigger: 'webhook',
      actions: [{ type: 'notification', message: 'Hi' }],
    }),
  );
const fires = async ({ webhook_token }) =>
  (await app.post(`/automations/webhook/${webhook_token}`)).status < 300;

beforeAll(async () => {
  app = await startApp({ env });
  await userId('admin');
});
afterAll(() => app.stop());

/** Why a restore need not look at what the install has in these. */
const DECIDED_OTHERWISE = {
  change_scopes: 'A restore empties it, which ends every cursor of the change feed',
  vendor_logins: 'Emptied',
  sign_in_challenges: 'Emptied',
  alert_rules: 'A sealed command, which runs with the rights that its owner has then',
  chat_sessions: 'Sealed text',
  chat_messages: 'Sealed text',
  imports: 'The hash is of a file',
  command_queue: 'Called off',
  price_feeds: "A supplier's token, which opens nothing here",
  chat_proposals: 'They expire in minutes, and run with the rights of whoever confirms them',
};

test('every table that may hold a credential or a grant is kept, or is known not to need it', async () => {
  const { db, offers } = app.services;
  const suspects = await db.query<{ name: string }>(
    `select distinct table_name::text as name from information_schema.columns where table_schema = current_schema()
     and column_name ~ '(hash|hashes|token|secret|password|credential_id|public_key|private_part|^role|^level|^scopes|^sub)$'`,
  );
  const names = [...suspects.map(({ name }) => name), ...offers.sealedColumns.map(({ table }) => table)];
  expect(names).toContain('api_keys');
  expect(names.filter((name) => !offers.liveTables.includes(name) && !(name in DECIDED_OTHERWISE))).toEqual(
    [],
  );
});

test('access that was taken away stays away, and what was granted since stays', async () => {
  const [car, sold, grouped] = [await carOf('ann'), await carOf('ann'), await carOf('ann')];
  const orphan = await carOf('gone');
  await app.ingest(scenario('commute', car.vin), as('admin'));
  const [drive] = await succeeds(as('ann').get('/drives'));
  const publicLink = await succeeds(as('ann').post(`/drives/${drive.id}/share`, {}));
  const withdrawn = await share(car, 'bob');
  await share(car, 'cat', 'driver');
  await share(sold, 'cat');
  const group = await succeeds(
    as('ann').post('/groups', { name: 'Pool', vehicle_ids: [car.id, grouped.id] }),
  );
  await succeeds(as('ann').post(`/groups/${group.id}/shares`, { subject: 'dan' }));
  const [revoked, deleted, hook] = [await newKey('ann'), await newKey('ann'), await webhook(car)];
  const setRole = async (user: string, role: string) =>
    succeeds(as('admin').put(`/admin/users/${await userId(user)}`, { role }));
  await setRole('bob', 'admin');
  await link(await userId('ann'), 'old');
  await link(await userId('cat'), 'disconnected');
  const keyring = new Keyring(app.services.config, app.services.db);
  await keyring.replace('https-account', { publicPart: 'old', privatePart: 'old' });
  await app.services.storedConfig.save({ OIDC_NAME: 'Old', OIDC_CLIENT_SECRET: 'old' });
  await save('before');

  await succeeds(as('ann').delete(`/shares/${publicLink.token}`));
  await succeeds(as('ann').delete(`/vehicles/${car.id}/shares/${withdrawn.id}`));
  await share(car, 'cat', 'viewer');
  await share(car, 'newcomer');
  await succeeds(as('admin').put(`/admin/vehicles/${sold.id}/owner`, { subject: 'buyer' }));
  await succeeds(as('ann').put(`/groups/${group.id}`, { name: 'Renamed', vehicle_ids: [car.id] }));
  await succeeds(as('ann').post(`/api-keys/${revoked.id}/revoke`));
  await succeeds(as('ann').delete(`/api-keys/${deleted.id}`));
  const newer = await newKey('ann', { vehicle_ids: [car.id] });
  const rotated = await succeeds(as('ann').post(`/automations/${hook.id}/rotate-token`));
  await setRole('bob', 'viewer');
  await succeeds(as('admin').delete(`/admin/users/${await userId('gone')}`));
  await link(await userId('ann'), 'renewed');
  await app.services.tesla.links.remove(await userId('cat'));
  const totp = URI.parse((await succeeds(as('dan').post('/auth/totp/enroll'))).otpauth_url) as TOTP;
  const { backup_codes } = await succeeds(as('dan').post('/auth/totp/verify', { code: totp.generate() }));
  await succeeds(as('dan').post('/auth/totp/sudo', { code: backup_codes[0] }));
  await keyring.replace('https-account', { publicPart: 'new', privatePart: 'new' });
  await app.services.storedConfig.save({ OIDC_NAME: 'New', OIDC_CLIENT_SECRET: null });
  const schedule = await succeeds(
    as('admin').post('/backup/configs', { name: 'Yearly', schedule: '0 0 1 1 *', enabled: false }),
  );
  const audit = () =>
    app.services.db.query('select id, action, user_id, vehicle_ids from audit_log order by id');
  const entries = await audit();

  const printed: string[] = [];
  const output = { print: (line: string) => printed.push(line), warn: () => {}, progress: () => {} };
  await restoreTask(app.services, { path: file('before'), force: true }, output);

  expect(printed.join('\n')).toMatch(/sign-in mode.*API keys.*stay removed: gone.*audit log.*schedules/s);
  expect(await audit()).toEqual([...entries, expect.objectContaining({ action: 'backups.restore' })]);
  expect(await sharesOf(car)).toEqual(['cat viewer', 'newcomer viewer']);
  expect(await succeeds(as('ann').get('/groups'))).toMatchObject([
    { name: 'Renamed', vehicle_ids: [car.id] },
  ]);
  const seen = await Promise.all(
    ['ann', 'bob', 'cat', 'dan', 'buyer', 'gone', 'admin'].map((user) => seenBy(user)),
  );
  expect(seen).toEqual([[car.id, grouped.id], [], [car.id], [car.id], [sold.id], [], [orphan.id]]);
  expect((await as('bob').get('/me')).body.role).toBe('viewer');
  expect([(await withKey(revoked)).status, (await withKey(deleted)).status]).toEqual([401, 401]);
  expect((await withKey(newer)).body).toMatchObject([{ id: car.id }]);
  expect((await app.get(`/share/${publicLink.token}`)).status).toBe(404);
  expect([await fires(hook), await fires(rotated)]).toEqual([false, true]);
  expect((await as('dan').get('/auth/totp')).body).toMatchObject({
    enrolled: true,
    backup_codes_remaining: 9,
  });
  const links = await app.services.db.query<{ access_token: string }>(
    'select access_token from vendor_links',
  );
  expect(links.map(({ access_token }) => app.services.secrets.open(access_token))).toEqual(['renewed']);
  expect((await as('admin').get('/backup/configs')).body).toEqual([schedule]);
  expect((await keyring.read('https-account'))?.publicPart).toBe('new');
  await app.services.storedConfig.load();
  expect([app.services.config.OIDC_NAME, app.services.config.OIDC_CLIENT_SECRET]).toEqual(['New', undefined]);
  await app.services.tesla.links.removeAll();
});

test('a deleted car comes back with what it lost by that, and with nothing that it had lost before', async () => {
  const [car, sold] = [await carOf('ann'), await carOf('ann')];
  await share(car, 'cat', 'driver');
  const withdrawn = await share(car, 'bob');
  const [key, hook, ended] = [
    await newKey('ann', { vehicle_ids: [car.id] }),
    await webhook(car),
    await webhook(car),
  ];
  await save('with-car');
  await succeeds(as('ann').delete(`/vehicles/${car.id}/shares/${withdrawn.id}`));
  await succeeds(as('ann').post(`/automations/${ended.id}/rotate-token`));
  await succeeds(as('ann').delete(`/vehicles/${car.id}`));
  await succeeds(as('admin').put(`/admin/vehicles/${sold.id}/owner`, { subject: 'buyer' }));
  await succeeds(as('buyer').delete(`/vehicles/${sold.id}`));

  expect((await restore('with-car')).kept).toContainEqual(expect.stringContaining(car.vin));
  expect(await sharesOf(car)).toEqual(['cat driver']);
  expect((await withKey(key)).body).toMatchObject([{ id: car.id }]);
  expect([await fires(hook), await fires(ended)]).toEqual([true, false]);
  expect(await seenBy('buyer')).toContain(sold.id);
});

test('a new install gets everything, and ids that mean something else there grant nothing', async () => {
  const [car, key] = [await carOf('ann'), await newKey('ann')];
  const withdrawn = await share(car, 'bob');
  await save('moving');
  const [target, other] = [await startApp({ env }), await startApp({ env })];
  onTestFinished(async () => void (await Promise.all([target.stop(), other.stop()])));
  // The tests' installs are clones of one.
  for (const { services } of [target, other])
    await services.db.query('update install set id = gen_random_uuid()');

  await succeeds(target.as('mover').get('/me'));
  await restore('moving', target);
  expect((await target.as('mover').get('/me')).body.role).toBe('admin');
  expect((await target.as('admin').get('/me')).body).toMatchObject({ id: 1, role: 'admin' });
  expect((await withKey(key, target)).body).toEqual((await withKey(key)).body);
  expect((await target.as('bob').get(`/vehicles/${car.id}`)).status).toBe(200);
  // It has an id of its own, yet the backup is now of its past.
  await succeeds(target.as('ann').delete(`/vehicles/${car.id}/shares/${withdrawn.id}`));
  await restore('moving', target);
  expect((await target.as('bob').get(`/vehicles/${car.id}`)).status).toBe(403);

  const there = household(() => other);
  await there.userId('admin');
  const own = await there.carOf('zoe');
  await there.report(car.vin, 'the same car');
  await succeeds(
    other.as('admin').put(`/admin/vehicles/${await other.vehicleId(car.vin)}/owner`, { subject: 'zoe' }),
  );
  const narrow = await succeeds(other.as('zoe').post('/api-keys', { name: 'One', vehicle_ids: [own.id] }));
  await restore('moving', other);
  expect(await there.seenBy('zoe')).toEqual([car.id]);
  expect([await there.seenBy('bob'), (await withKey(narrow, other)).body]).toEqual([[], []]);
  expect(await there.seenBy('ann')).toEqual((await seenBy('ann')).filter((id) => id !== car.id));
});

test('a channel sends only where it does now, and a deleted one comes back turned off', async () => {
  const add = (name: string) =>
    succeeds(
      as('eve').post('/notifications', {
        name,
        type: 'telegram',
        config: { bot_token: '1:a', chat_id: '1' },
      }),
    );
  const [deleted, silenced, moved] = [await add('Deleted'), await add('Silenced'), await add('Moved')];
  await save('channels');
  await succeeds(as('eve').delete(`/notifications/${deleted.id}`));
  await succeeds(as('eve').post(`/notifications/${silenced.id}/toggle`, { enabled: false }));
  await succeeds(as('eve').put(`/notifications/${moved.id}`, { config: { bot_token: '2:b', chat_id: '2' } }));
  await add('Newer');
  const before = await succeeds(as('eve').get('/notifications'));

  const { kept } = await restore('channels');
  expect(await succeeds(as('eve').get('/notifications'))).toEqual([
    { ...deleted, enabled: false },
    ...before,
  ]);
  expect(kept).toContainEqual(expect.stringContaining('turned off: Deleted'));
});

test('a removed user who is added again gets their places back, and none of their access', async () => {
  const [own, shared] = [await carOf('fay'), await carOf('ann')];
  await share(shared, 'fay');
  const key = await newKey('fay');
  await succeeds(as('fay').post('/geofences', { name: 'Home', latitude: 1, longitude: 2, radius: 50 }));
  await save('with-fay');
  await succeeds(as('admin').delete(`/admin/users/${await userId('fay')}`));
  await succeeds(as('admin').post('/admin/users', { subject: 'fay' }));
  await succeeds(as('admin').delete(`/vehicles/${own.id}`));
  await succeeds(as('ann').delete(`/vehicles/${shared.id}`));

  await restore('with-fay');
  expect(await succeeds(as('fay').get('/geofences'))).toMatchObject([{ name: 'Home' }]);
  expect([await seenBy('fay'), (await withKey(key)).status]).toEqual([[], 401]);
  await succeeds(as('admin').delete(`/admin/users/${await userId('fay')}`));
  expect((await restore('with-fay')).kept).toContainEqual(expect.stringMatching(/fay.*places.*left out/));
});

test('provider accounts and certificate orders stay as they are now', async () => {
  const { db } = app.services;
  const [ann, bob, cat] = [await userId('ann'), await userId('bob'), await userId('cat')];
  const linkAccounts = async (owners: Record<string, number>) => {
    await db.query('delete from oidc_identities');
    for (const pair of Object.entries(owners))
      await db.query(
        `insert into oidc_identities (sub, owner_id, issuer, created_at) values ($1, $2, 'https://id.example', now())`,
        pair,
      );
  };
  const order = (domain: string) =>
    db.query(`insert into certificate_orders (domain, directory, step) values ($1, '', 'ordering')`, [
      domain,
    ]);
  const state = async () => [
    await db.query('select sub, owner_id from oidc_identities order by sub'),
    await db.query('select * from certificate_orders order by id'),
  ];
  await linkAccounts({ a: ann, b: bob, unlinked: cat });
  await order('old.example');
  await save('linked');
  await linkAccounts({ a: bob, b: ann });
  await db.query('update certificate_orders set ended_at = now()');
  await order('new.example');
  const before = await state();
  await restore('linked');
  expect(await state()).toEqual(before);
});
