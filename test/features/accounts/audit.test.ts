import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { forbidden } from '../../../src/domain/errors.js';
import { DAY, formatTimestamp, MINUTE } from '../../../src/domain/time.js';
import { vehicle } from '../../../src/features/accounts/access/resources.js';
import { pruneAuditLog } from '../../../src/features/accounts/audit/audit.sql.js';
import { AuditLog } from '../../../src/features/accounts/audit/audit-log.js';
import type { CallOutcome } from '../../../src/features/accounts/audit/entry.js';
import type { AuditEntry } from '../../../src/features/accounts/audit/list.js';
import { listEntries } from '../../../src/features/accounts/audit/list.js';
import { type Call, type Caller, can } from '../../../src/platform/procedure/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const HEADER = 'X-Forwarded-User';
const SIGNALS = {
  signals: [{ vin: '5YJ3E1EA7KF100001', field: 'Soc', value: 50, ts: '2026-03-02T06:00:00Z' }],
};
const clock = new ManualClock('2026-03-02T07:00:00Z');
let app: TestApp;
let audit: AuditLog;
let since: string;
let alice: { id: number; subject: string };
let bob: Caller;

const as = (name: string) => app.with({ [HEADER]: name });

/** The entries of the running test. */
async function entries(name: string, filter = ''): Promise<AuditEntry[]> {
  const { status, body } = await as(name).get(`/system/audit?from=${since}&${filter}`);
  expect(status).toBe(200);
  return body;
}

const inWords = ({ summary, facts }: AuditEntry) =>
  [summary, ...facts.map(({ label, value }) => `${label}: ${value}`)].join('; ');

function record(path: string, input: unknown, rest: Partial<CallOutcome> = {}) {
  const call = { path, input, meta: { access: can.write(vehicle), audited: ['name'] } } as Call;
  return audit.record({ call, caller: bob, address: '192.0.2.1', error: null, ...rest });
}

beforeAll(async () => {
  app = await startApp({ clock });
  await app.post('/telemetry/ingest', SIGNALS);
  await app.get('/system/audit');
  await app.restart({ FORWARD_AUTH_HEADER: HEADER });
  alice = { id: (await as('alice').get('/me')).body.id, subject: 'alice' };
  const userId = (await as('bob').get('/me')).body.id;
  bob = { userId, subject: 'bob', role: 'member', vehicleIds: new Set(), key: null, impersonator: null };
  audit = new AuditLog(app.services);
});
beforeEach(() => {
  clock.advance(10 * MINUTE);
  since = formatTimestamp(clock.now());
});
afterAll(() => app?.stop());

test('what open mode recorded is there for the first admin', async () => {
  expect((await as('alice').get('/system/audit')).body).toMatchObject([
    { action: 'audit.list', actor: null, outcome: 'refused', error_code: 'AUTH_MODE_OPEN' },
    { action: 'telemetry.ingest', actor: null, outcome: 'succeeded', address: '127.0.0.1' },
  ]);
});

test('an admin sees all mutations and refusals, and a member their own', async () => {
  await as('alice').post('/telemetry/ingest', SIGNALS);
  await as('alice').post('/telemetry/ingest', { signals: 7 });
  await as('alice').get('/drives');
  await as('bob').post('/telemetry/ingest', SIGNALS);
  await app.get('/drives');
  expect(await entries('alice')).toMatchObject([
    { action: 'drives.list', actor: null, outcome: 'refused', error_code: 'MISSING_IDENTITY' },
    { actor: 'bob', outcome: 'refused' },
    { actor: 'alice', outcome: 'failed', error_code: 'BAD_REQUEST' },
    { actor: 'alice', outcome: 'succeeded', error_code: null, timestamp: since, count: 1 },
  ]);
  expect(await entries('bob')).toMatchObject([{ actor: 'bob' }]);
  expect(await entries('bob', 'actor=alice')).toEqual([]);
});

test('an impersonated call has both names', async () => {
  await record('cars.rename', {}, { caller: { ...bob, impersonator: alice } });
  const both = [{ actor: 'bob', impersonator: 'alice' }];
  expect(await entries('bob')).toMatchObject(both);
  expect(await entries('alice', 'actor=alice')).toMatchObject(both);
});

test('an entry names its key, and a key for one vehicle reads about no other', async () => {
  const caller: Caller = { ...bob, key: { id: 9, userId: bob.userId, scopes: ['read'], vehicleIds: [1] } };
  await record('cars.rename', { vehicle_id: 1 }, { caller });
  await record('cars.rename', { vehicle_id: [1, 2] });
  await record('cars.rename', {});
  expect(await listEntries(app.services.db, caller, { from: since, limit: 9, offset: 0 })).toMatchObject([
    { api_key_id: 9, vehicle_ids: [1] },
  ]);
});

test('details hold only ids and declared fields, at a bounded size', async () => {
  await record('cars.rename', { vehicle_id: 1, name: 'Blue\0', token: 'secret' });
  await record('cars.rename', { vehicle_id: 'secret', name: 'x'.repeat(9999) });
  await record('cars.rename', null);
  expect((await entries('bob')).map(({ details }) => details)).toEqual([
    {},
    { name: '(too long)' },
    { vehicle_id: 1, name: 'Blue\0' },
  ]);
});

test('an entry says who did what to whom, by the names of the time', async () => {
  const admin = as('alice');
  const carol = (await admin.post('/admin/users', { subject: 'carol' })).body.id;
  const group = (await admin.post('/groups', { name: 'Vans', vehicle_ids: [1] })).body.id;
  const share = (await admin.post(`/groups/${group}/shares`, { subject: 'carol', level: 'viewer' })).body.id;
  await admin.delete(`/groups/${group}/shares/${share}`);
  const { key, id } = (await admin.post('/api-keys', { name: 'Script', scopes: ['write'] })).body;
  await app.with({ authorization: `Bearer ${key}` }).delete(`/groups/${group}`);
  await admin.post(`/api-keys/${id}/revoke`, {});
  await admin.post('/admin/impersonate', { user_id: carol, duration_s: 300, reason: 'She asked' });
  await admin.post('/admin/impersonate/end', {});
  await admin.put(`/admin/users/${carol}`, { role: 'viewer' });
  await admin.delete(`/admin/users/${carol}`);
  const told = await entries('alice');
  expect(told.map(inWords).reverse()).toEqual([
    'Add a user before their first sign-in; User: carol',
    `Group vehicles that you own; Car: ${SIGNALS.signals[0]?.vin}; Name: Vans`,
    expect.stringMatching(/; Group: Vans; User: carol; Level: viewer$/),
    'Withdraw the share of a group; Group: Vans; Shared with: carol',
    'Create an API key; Name: Script; Scopes: write',
    expect.stringMatching(/^Delete a group.*; Group: Vans$/),
    'Revoke an API key; API key: Script',
    'Act as another user for a while; User: carol; For: 5 min',
    'Be yourself again',
    "Change a user's role; User: carol; Role: viewer",
    'Remove a user; User: carol',
  ]);
  expect(told.flatMap(({ reason }) => reason ?? [])).toEqual(['She asked']);
  expect(told.flatMap(({ api_key_name }) => api_key_name ?? [])).toEqual(['Script']);
});

test('an entry that kept no names gets the present ones, but a refusal gives none away', async () => {
  await as('alice').put(`/admin/users/${bob.userId}`, { role: 'member' });
  await app.services.db.query('update audit_log set names = null');
  await as('bob').delete('/vehicles/1');
  await as('bob').delete(`/admin/users/${alice.id}`);
  await record('cars.longGone', {});
  expect((await entries('alice', 'action=users.setRole')).map(inWords)).toEqual([
    "Change a user's role; User: bob; Role: member",
  ]);
  expect((await entries('bob')).map(inWords)).toEqual([
    'Cars long gone',
    `Remove a user; User: no. ${alice.id}`,
    'Delete a vehicle and all its data; Car: no. 1',
  ]);
});

test("an entry does not tell who another's car is shared with", async () => {
  const share = (await as('alice').post('/vehicles/1/shares', { subject: 'erin', level: 'viewer' })).body.id;
  await as('bob').post('/trpc/shares.withdrawGroup', { vehicle_id: 1, share_id: share });
  expect((await entries('bob')).map(inWords)).toEqual([
    `Withdraw the share of a group; Shared with: no. ${share}`,
  ]);
});

test('adding a user whose name is taken changes their role, unless only a new one is wanted', async () => {
  const add = (body: object) => as('alice').post('/admin/users', body);
  await add({ subject: 'dave', only_new: true });
  const refused = await add({ subject: 'Dave', role: 'admin', only_new: true });
  expect(refused).toMatchObject({ status: 409, body: { code: 'USER_EXISTS' } });
  expect((await as('dave').get('/me')).body.role).toBe('member');
  expect((await add({ subject: 'dave', role: 'viewer' })).body.role).toBe('viewer');
});

test('filters and pages', async () => {
  await record('cars.rename', { vehicle_id: 1 });
  clock.advance(MINUTE);
  await record('cars.delete', { vehicle_id: [2, 3] }, { error: forbidden() });
  await record('carsharing.add', {});
  const actions = async (filter: string) => (await entries('alice', filter)).map(({ action }) => action);
  expect(await actions('action=cars')).toEqual(['cars.delete', 'cars.rename']);
  expect(await actions('action=cars.rename')).toEqual(['cars.rename']);
  for (const wildcard of ['car_', '%25', '%5C']) expect(await actions(`action=${wildcard}`)).toEqual([]);
  expect(await actions('outcome=refused')).toEqual(['cars.delete']);
  expect(await actions('vehicle_id=3')).toEqual(['cars.delete']);
  expect(await actions(`to=${formatTimestamp(clock.now())}`)).toEqual(['cars.rename']);
  expect(await actions('limit=1&offset=1')).toEqual(['cars.delete']);
  expect((await as('alice').get('/system/audit?outcome=maybe')).status).toBe(400);
});

test('repeated refusals share an entry for ten minutes, and changes never do', async () => {
  const refuse = () => record('cars.rename', {}, { error: forbidden() });
  await Promise.all(Array.from({ length: 500 }, refuse));
  clock.advance(MINUTE);
  await refuse();
  const last_at = formatTimestamp(clock.now());
  clock.advance(9 * MINUTE);
  await refuse();
  await record('cars.rename', {});
  await record('cars.rename', {});
  expect(await entries('bob')).toMatchObject([
    { count: 1 },
    { count: 1 },
    { count: 1, outcome: 'refused' },
    { count: 501, timestamp: since, last_at },
  ]);
});

test('a flood that varies its input and its address within a /64 is bounded, and counted in full', async () => {
  await Promise.all(
    Array.from({ length: 500 }, (_, index) =>
      record('cars.rename', { vehicle_id: index + 1 }, { error: forbidden(), address: `2001:db8::${index}` }),
    ),
  );
  expect(await entries('alice', 'limit=1000')).toHaveLength(51);
  expect(await entries('alice', 'action=*')).toMatchObject([{ count: 450, address: '2001:db8::/64' }]);
});

test('a failed write is logged and not thrown', async () => {
  await app.services.db.query('alter table audit_log rename to away');
  await record('cars.rename', {}).finally(() =>
    app.services.db.query('alter table away rename to audit_log'),
  );
  expect(app.logLines.join()).toContain('Lost an audit entry');
});

test('the job deletes entries past their retention, unless that is 0', async () => {
  await record('cars.old', {});
  clock.advance(2 * DAY);
  await record('cars.new', {});
  await pruneAuditLog({ ...app.services, config: { ...app.services.config, AUDIT_RETENTION_DAYS: 0 } });
  expect(await entries('alice')).toHaveLength(2);
  clock.advance(364 * DAY);
  await expect
    .poll(() => {
      // The job may not have begun its pause yet.
      clock.advance(10 * MINUTE);
      return entries('alice');
    })
    .toMatchObject([{ action: 'cars.new' }]);
});
