import { join } from 'node:path';
import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { HEADER, household, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin } from '../../support/scenarios.js';

const ENCRYPTION_KEY = generateKey();
const clock = new ManualClock('2026-01-01T00:00:00Z');
let source: TestApp;
let file: string;
const restore = (into: TestApp) => restoreInstall(into.services, file, { force: true });
const enrolled = (app: TestApp) => app.services.db.query('select user_id from totp_enrolments');

async function newInstall(env: Record<string, string>): Promise<TestApp> {
  const app = await startApp({ env, clock: new ManualClock('2026-01-02T00:00:00Z') });
  onTestFinished(() => app.stop());
  // The tests' installs are clones of one.
  await app.services.db.query('update install set id = gen_random_uuid()');
  return app;
}

beforeAll(async () => {
  source = await startApp({ clock, env: { FORWARD_AUTH_HEADER: HEADER, ENCRYPTION_KEY } });
  const { as, carOf } = household(() => source);
  await carOf('admin');
  await succeeds(as('admin').post('/admin/users', { subject: 'bob', role: 'viewer' }));
  const config = { bot_token: '1:a', chat_id: '1' };
  await succeeds(as('admin').post('/notifications', { name: 'Phone', type: 'telegram', config }));
  const totp = URI.parse((await succeeds(as('admin').post('/auth/totp/enroll'))).otpauth_url) as TOTP;
  const code = totp.generate({ timestamp: clock.now() / 1000 });
  await succeeds(as('admin').post('/auth/totp/verify', { code }));
  file = join(String(source.env.DATA_DIR), 'moving');
  await writeBackup(source.services.db, file, { now: clock.now() });
});
afterAll(() => source.stop());

test('those who merely opened the new install keep the role and two-factor codes of the backup', async () => {
  const target = await newInstall({ FORWARD_AUTH_HEADER: HEADER, ENCRYPTION_KEY });
  for (const user of ['admin', 'bob']) await succeeds(target.as(user).get('/me'));
  await restore(target);
  expect((await target.as('bob').get('/me')).body.role).toBe('viewer');
  expect(await enrolled(target)).toEqual([{ user_id: 1 }]);
});

test("an open install with a car of its own does not cost the backup's admin their two-factor codes", async () => {
  const target = await newInstall({ ENCRYPTION_KEY });
  const vin = newVin();
  await target.services.registry.resolve([vin]);
  expect((await restore(target)).kept).toContainEqual(expect.stringMatching(`are gone.*${vin}`));
  expect(await enrolled(target)).toEqual([{ user_id: 1 }]);
});

test('what was left out for want of the key comes back with the key, until its owner removes it', async () => {
  const target = await newInstall({ FORWARD_AUTH_HEADER: HEADER, ENCRYPTION_KEY: generateKey() });
  expect((await restore(target)).warnings).toContainEqual(expect.stringContaining('restore again'));
  expect(await enrolled(target)).toEqual([]);

  await target.restart({ ENCRYPTION_KEY });
  expect((await restore(target)).warnings).toEqual([]);
  expect(await enrolled(target)).toEqual([{ user_id: 1 }]);
  const admin = target.as('admin');
  expect((await admin.get('/notifications')).body).toEqual(
    (await source.as('admin').get('/notifications')).body,
  );

  await target.services.db.query('update totp_enrolments set verified_at = null');
  await succeeds(admin.delete('/auth/totp'));
  await restore(target);
  expect(await enrolled(target)).toEqual([]);
});
