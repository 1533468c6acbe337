import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SECOND } from '../../../src/domain/time.js';
import { can, procedure, router } from '../../../src/platform/procedure/index.js';
import { HEADER, household, refusal, succeeds } from '../../api/access/household.js';
import { SUBSCRIBERS } from '../../api/access/subscribers.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin, scenario } from '../../support/scenarios.js';

const clock = new ManualClock('2026-06-01T00:00:00Z');
let app: TestApp;
const { as, carOf, seenBy, userId } = household(() => app);

// The tests follow one install from open mode on, so their order matters.
beforeAll(async () => {
  app = await startApp({ clock });
});
afterAll(() => app.stop());

const setRole = async (subject: string, role: string, by = 'admin') =>
  as(by).put(`/admin/users/${await userId(subject)}`, { role });
const listed = async (subject: string) =>
  (await succeeds(as('admin').get('/admin/users'))).find(
    (user: { subject: string }) => user.subject === subject,
  );

describe('open mode', () => {
  test('ignores the identity header and has no users to manage', async () => {
    expect((await as('alice').get('/me')).body).toMatchObject({ mode: 'open', subject: null });
    expect(await refusal(app.get('/admin/users'))).toBe('501 AUTH_MODE_OPEN');
  });

  test('leaves all its data to the first admin', async () => {
    const vin = newVin();
    await app.ingest(scenario('commute', vin));
    const id = await app.vehicleId(vin);
    const group = await succeeds(app.post('/groups', { name: 'Family', vehicle_ids: [id] }));
    const drives = await succeeds(app.get(`/drives?vehicle_id=${id}`));
    expect(drives).not.toEqual([]);

    await app.restart({ FORWARD_AUTH_HEADER: HEADER });
    expect((await as('admin').get('/me')).body).toMatchObject({ mode: 'forward_auth', role: 'admin' });
    expect((await as('admin').get(`/drives?vehicle_id=${id}`)).body).toEqual(drives);
    expect((await as('admin').get('/groups')).body).toEqual([{ ...group, owner: 'admin' }]);
    expect((await as('admin').get('/admin/vehicles')).body).toEqual([
      { vehicle_id: id, vin, owner: 'admin' },
    ]);
    expect((await as('second').get('/me')).body.role).toBe('member');
    expect(await seenBy('second')).toEqual([]);
  });
});

describe('identity', () => {
  test('is needed everywhere but on the probes', async () => {
    expect(await refusal(app.get('/vehicles'))).toBe('401 MISSING_IDENTITY');
    for (const probe of ['healthz', 'readyz']) expect((await fetch(`${app.url}/${probe}`)).status).toBe(200);
  });

  test.each([
    ['an empty', '', 'MISSING_IDENTITY'],
    ['an oversized', 'a'.repeat(257), 'INVALID_IDENTITY'],
    ['a repeated', ['admin', 'admin'], 'INVALID_IDENTITY'],
    ['a joined', 'admin, alice', 'INVALID_IDENTITY'],
  ])('refuses %s header', async (_, value, code) => {
    const request = get(`${app.url}/api/v1/me`, { headers: { [HEADER]: value } });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    expect([response.statusCode, await json(response)]).toMatchObject([401, { code }]);
  });

  test('reads a name in UTF-8', async () => {
    expect((await as(Buffer.from('zoë').toString('latin1')).get('/me')).body.subject).toBe('zoë');
  });

  test('makes one user of simultaneous first requests', async () => {
    const ids = await Promise.all(Array.from({ length: 5 }, () => userId('newcomer')));
    expect(new Set(ids)).toEqual(new Set([(await listed('newcomer')).id]));
  });

  test('notes a visit at most once in 60 s', async () => {
    const lastSeenAfter = async (seconds: number) => {
      clock.advance(seconds * SECOND);
      await userId('visitor');
      return Date.parse((await listed('visitor')).last_seen_at);
    };
    const first = await lastSeenAfter(0);
    expect(await lastSeenAfter(59)).toBe(first);
    expect(await lastSeenAfter(6)).toBe(first + 65_000);
  });
});

describe('roles', () => {
  test('the last admin can be neither demoted nor removed', async () => {
    expect(await refusal(setRole('admin', 'member'))).toBe('409 LAST_ADMIN');
    expect(await refusal(as('admin').delete(`/admin/users/${await userId('admin')}`))).toBe('409 LAST_ADMIN');
  });

  test('an admin who never signed in does not count', async () => {
    const { id } = await succeeds(as('admin').post('/admin/users', { subject: 'misspelt', role: 'admin' }));
    expect(await refusal(setRole('admin', 'member'))).toBe('409 LAST_ADMIN');
    await succeeds(as('admin').delete(`/admin/users/${id}`));
  });

  test('the matrix changes all roles or none', async () => {
    const users = [
      { id: await userId('second'), role: 'viewer' },
      { id: await userId('admin'), role: 'member' },
    ];
    expect(await refusal(as('admin').put('/admin/rbac/matrix', { users }))).toBe('409 LAST_ADMIN');
    expect((await listed('second')).role).toBe('member');
  });

  test('an admin can step down once there is another', async () => {
    await succeeds(setRole('deputy', 'admin'));
    await succeeds(setRole('deputy', 'member', 'deputy'));
    expect(await refusal(as('deputy').get('/admin/users'))).toBe('403 ADMIN_REQUIRED');
  });

  test('a viewer only reads, even a vehicle of their own', async () => {
    const car = await carOf('reader');
    await succeeds(setRole('reader', 'viewer'));
    expect(await seenBy('reader')).toEqual([car.id]);
    expect(await refusal(as('reader').delete(`/vehicles/${car.id}`))).toBe('403 READ_ONLY_ROLE');
  });

  test("an unclaimed vehicle is the admins' alone, and a removed user's becomes unclaimed", async () => {
    const [unclaimed, owned] = [await carOf(null), await carOf('leaver')];
    expect(await seenBy('leaver')).toEqual([owned.id]);
    expect(await seenBy('admin')).toContain(unclaimed.id);
    expect(await seenBy('admin')).not.toContain(owned.id);
    await succeeds(as('admin').delete(`/admin/users/${await userId('leaver')}`));
    expect(await seenBy('admin')).toContain(owned.id);
    expect(await seenBy('leaver')).toEqual([]);
  });
});

describe('impersonation', () => {
  const start = (subject: string) =>
    succeeds(as('admin').post('/admin/impersonate', { subject, duration_s: 60 }));
  const end = () => succeeds(as('admin').post('/admin/impersonate/end'));

  test("shows the user's view, openly, and is audited under both names", async () => {
    const car = await carOf('helped');
    await start('helped');
    expect((await as('admin').get('/me')).body).toMatchObject({
      subject: 'helped',
      impersonated_by: 'admin',
    });
    expect((await as('admin').get('/admin/impersonate')).body).toMatchObject({
      active: true,
      admin: 'admin',
    });
    expect(await seenBy('admin')).toEqual([car.id]);
    expect(await refusal(as('admin').get('/admin/users'))).toBe('403 ADMIN_REQUIRED');
    await succeeds(as('admin').post('/groups', { name: 'Made for them' }));
    await end();
    expect((await as('admin').get('/system/audit')).body).toContainEqual(
      expect.objectContaining({ action: 'groups.create', actor: 'helped', impersonator: 'admin' }),
    );
  });

  test('makes no credentials or grants, and sends no commands', async () => {
    const car = await carOf('guarded');
    await start('guarded');
    for (const path of ['/api-keys', '/auth/totp/enroll', `/vehicles/${car.id}/shares`]) {
      const call = as('admin').post(path, { name: 'key', subject: 'admin' });
      expect(await refusal(call)).toBe('403 IMPERSONATION_RESTRICTED');
    }
    const command = procedure({ tag: 'Test', summary: 'Honk', route: 'POST /honk', access: can.command() });
    const headers = { [HEADER.toLowerCase()]: 'admin' };
    const request = { transport: 'rest' as const, remoteAddress: '127.0.0.1', headers, rawHeaders: [] };
    const honk = router({ honk: command.mutation(() => 'honked') }).createCaller({
      ...app.services,
      request,
    });
    await expect(honk.honk()).rejects.toMatchObject({ cause: { code: 'IMPERSONATION_RESTRICTED' } });
    await end();
    expect(await honk.honk()).toBe('honked');
  });

  test('ends by itself, and its subscriptions with it', async () => {
    await userId('followed');
    await start('followed');
    const until = await SUBSCRIBERS.SSE(app.url, { [HEADER]: 'admin' });
    clock.advance(60 * SECOND);
    await until(/ACCESS_WITHDRAWN/);
    expect((await as('admin').get('/me')).body).toMatchObject({ subject: 'admin', impersonated_by: null });
  });

  test('refuses an unknown user, oneself and more than an hour', async () => {
    const ask = (body: object) => refusal(as('admin').post('/admin/impersonate', body));
    expect(await ask({ subject: 'nobody' })).toBe('404 user_not_found');
    expect(await ask({ subject: 'admin' })).toMatch(/^400/);
    expect(await ask({ subject: 'second', duration_s: 3601 })).toMatch(/^400/);
  });
});

describe('settings', () => {
  test('ADMIN_USERS names admins whom the API cannot demote', async () => {
    await app.restart({ ADMIN_USERS: 'named' });
    expect((await as('named').get('/me')).body.role).toBe('admin');
    expect(await refusal(setRole('named', 'member', 'named'))).toBe('409 CONFIGURED_ADMIN');
  });

  test('a header from outside TRUSTED_PROXIES is ignored, and the log says why', async () => {
    await app.restart({ TRUSTED_PROXIES: '192.0.2.1' });
    const client = app.with({ [HEADER]: 'named', 'x-forwarded-for': '192.0.2.1' });
    expect(await refusal(client.get('/me'))).toBe('401 MISSING_IDENTITY');
    expect(app.logLines.join('')).toContain('not in TRUSTED_PROXIES');
  });
});
