import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { formatTimestamp, MINUTE, SECOND } from '../../../src/domain/time.js';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { ApiKeys } from '../../../src/features/accounts/api-keys/keys.js';
import { type Reply, startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;
let first: number;
let second: number;

const outcome = ({ status, body }: Reply) => [status, body.code];
const bearer = (key: string) => app.with({ authorization: `Bearer ${key}` });
const request = (user: string, fields = {}) => app.as(user).post('/api-keys', { name: 'Script', ...fields });
async function create(user: string, fields = {}) {
  const { status, body } = await request(user, fields);
  expect(status, JSON.stringify(body)).toBe(201);
  return body;
}

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User' }, clock });
  const vins = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
  const signals = vins.map((vin) => ({ vin, field: 'Soc', value: 50, ts: '2026-03-02T11:00:00Z' }));
  await app.as('admin').post('/telemetry/ingest', { signals });
  await app.services.worker.drain();
  first = await app.vehicleId(vins[0]);
  second = await app.vehicleId(vins[1]);
});
afterAll(() => app.stop());

test('a key is shown once, stored hashed, and only reads by default', async () => {
  const { key, ...listed } = await create('admin');
  expect(listed).toMatchObject({ scopes: ['read'], vehicle_ids: null, revoked: false, last_used_at: null });
  expect((await app.as('admin').get('/api-keys')).body).toEqual([listed]);
  expect((await bearer(key).get('/vehicles')).body).toHaveLength(2);
  expect((await bearer(key).delete(`/vehicles/${first}`)).status).toBe(403);
  expect(JSON.stringify([await app.services.db.query('select * from api_keys'), app.logLines])).not.toContain(
    key,
  );
});

test('a key reaches only its vehicles, which its user must be able to see', async () => {
  const { key } = await create('admin', { vehicle_ids: [first] });
  expect((await bearer(key).get('/vehicles')).body).toMatchObject([{ id: first }]);
  expect((await bearer(key).get(`/vehicles/${second}`)).status).toBe(403);
  expect((await request('member', { vehicle_ids: [first] })).status).toBe(403);
  expect((await request('admin', { vehicle_ids: [first, 999] })).status).toBe(404);
});

test('scopes are no wider than the role', async () => {
  await create('admin', { scopes: ['ingest'] });
  await create('member', { scopes: ['read', 'write', 'command'] });
  expect(outcome(await request('member', { scopes: ['ingest'] }))).toEqual([403, 'SCOPE_EXCEEDS_ROLE']);
  await create('viewer');
  await app.services.db.query(`update users set role = 'viewer' where subject = 'viewer'`);
  app.services.bus.publish(accessChanged);
  await create('viewer');
  for (const scope of ['write', 'command']) {
    expect(outcome(await request('viewer', { scopes: [scope] }))).toEqual([403, 'SCOPE_EXCEEDS_ROLE']);
  }
});

test('neither another user nor a key can manage keys', async () => {
  const { id, key } = await create('owner', { scopes: ['read', 'write'] });
  expect((await app.as('stranger').get('/api-keys')).body).toEqual([]);
  for (const client of [app.as('stranger'), app.as('admin'), bearer(key)]) {
    expect((await client.post(`/api-keys/${id}/revoke`)).status).toBe(403);
    expect((await client.delete(`/api-keys/${id}`)).status).toBe(403);
  }
  expect((await bearer(key).post('/api-keys', { name: 'Child' })).status).toBe(403);
});

test('expiry, revocation and deletion take effect at once on a cached key', async () => {
  const { id, key } = await create('member', { expires_at: formatTimestamp(clock.now() + SECOND) });
  const use = async () => outcome(await bearer(key).get('/vehicles'));
  expect(await use()).toEqual([200, undefined]);
  clock.advance(SECOND);
  expect(await use()).toEqual([401, 'API_KEY_EXPIRED']);
  expect((await app.as('member').post(`/api-keys/${id}/revoke`)).body.revoked).toBe(true);
  expect(await use()).toEqual([401, 'API_KEY_REVOKED']);
  await app.as('member').delete(`/api-keys/${id}`);
  expect(await use()).toEqual([401, 'API_KEY_INVALID']);
});

test('a burst costs one read and one write, and a missed revocation lasts five seconds', async () => {
  const { id, key } = await create('member');
  // Each statement takes a unit of work of its own.
  const query = vi.fn(app.services.db.em.bind(app.services.db));
  const keys = new ApiKeys({
    ...app.services,
    db: Object.assign(Object.create(app.services.db), { em: query }),
  });
  await Promise.all(Array.from({ length: 10 }, () => keys.authenticate(key)));
  expect(query).toHaveBeenCalledTimes(2);
  await app.services.db.query('update api_keys set revoked_at = now() where id = $1', [id]);
  clock.advance(5 * SECOND);
  await expect(keys.authenticate(key)).rejects.toMatchObject({ code: 'API_KEY_REVOKED' });
});

test('last use moves once a minute', async () => {
  const { key } = await create('regular');
  const useAfter = async (span: number) => {
    clock.advance(span);
    await bearer(key).get('/vehicles');
    return (await app.as('regular').get('/api-keys')).body[0].last_used_at;
  };
  const start = clock.now();
  expect(await useAfter(0)).toBe(formatTimestamp(start));
  expect(await useAfter(59 * SECOND)).toBe(formatTimestamp(start));
  expect(await useAfter(SECOND)).toBe(formatTimestamp(start + MINUTE));
});

test.each([
  ['name', ' '],
  ['scopes', []],
  ['scopes', ['admin']],
  ['vehicle_ids', []],
  ['expires_at', 'tomorrow'],
  ['expires_at', '2020-01-01T00:00:00Z'],
  ['vehicles', [1]],
])('%s of %j is refused by name', async (field, value) => {
  const { status, body } = await request('member', { [field]: value });
  expect(status).toBe(400);
  expect(JSON.stringify(body)).toContain(field);
});
