import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { preferenceOf } from '../../src/platform/procedure/preferences.js';
import { findStrays } from '../../src/platform/procedure/strays.js';
import { startApp, type TestApp } from '../support/app.js';
import { open } from './sample-server.js';

const STRICT = { prefer: 'respond-async, handling=strict' };
const HOME = { name: 'Home', latitude: 1, longitude: 2, radius: 50 };
let app: TestApp;
const send = (route: string, body?: unknown, headers: Record<string, string> = {}) => {
  const [method, path] = route.split(' ') as [string, string];
  return app.with(headers).request(method, path, body);
};
const places = async () => (await send('GET /geofences')).body;

beforeAll(async () => {
  app = await startApp();
  await app.ingest([{ vin: '5YJ3E1EA7KF000001', field: 'Soc', value: 50, ts: '2026-03-02T06:31:00Z' }]);
  await send('POST /geofences', HOME);
});
afterAll(() => app.stop());

const rule = { name: 'Low', type: 'battery_low', vehicle_id: 1 };
const automation = { name: 'Night', vehicle_id: 1, trigger: 'webhook' };
const limit = { command: 'set_charge_limit', params: { precent: 80 } };

test.each([
  ['GET /drives?vehicle=1', undefined, 'vehicle', 'vehicle_id'],
  ['POST /geofences?raduis=5', HOME, 'raduis', 'radius'],
  ['POST /geofences?radius=5', HOME, 'radius', 'radius'],
  ['PUT /geofences/1', { tariffs: [{ cost_per_kwh: 1, weekday: [1] }] }, 'tariffs.0.weekday', 'weekdays'],
  ['POST /alerts/rules', { ...rule, treshold: 5 }, 'treshold', 'threshold'],
  ['POST /alerts/rules', { ...rule, command: limit }, 'command.params.precent', 'percent'],
  [
    'POST /automations',
    { ...automation, actions: [{ type: 'command', ...limit }] },
    'actions.0.params.precent',
    'percent',
  ],
  ['POST /vehicles/1/command', limit, 'params.precent', 'percent'],
  [
    'POST /notifications',
    { name: 'A', type: 'telegram', config: { chatId: '1' } },
    'config.chatId',
    'chat_id',
  ],
  ['POST /trpc/geofences.create', { ...HOME, curency: 'EUR' }, 'curency', 'currency'],
])('strictly, %s is refused for its stray field', async (route, body, field, nearest) => {
  const before = await places();
  const reply = await send(route, body, STRICT);
  expect([reply.status, reply.headers.get('ignored-fields')]).toEqual([400, field]);
  expect(reply.headers.get('preference-applied')).toBe('handling=strict');
  expect((reply.body.details ?? reply.body.error.data.details).fields).toMatchObject([{ field, nearest }]);
  expect(await places()).toEqual(before);
});

test('a record can be sent back whole, and a clean call has no header', async () => {
  const read = await send('GET /geofences/1');
  expect(read.headers.has('ignored-fields')).toBe(false);
  const { status, headers } = await send('PUT /geofences/1', read.body);
  expect(status).toBe(200);
  expect(headers.get('ignored-fields')?.split(', ')).toContain('id');
});

test.each([
  ['PUT /geofences/1', { radius: 99, dry_run: true }],
  ['PUT /geofences/1?dry_run=1', { radius: 99 }],
  ['DELETE /geofences/1?preview=true', undefined],
  ['POST /trpc/geofences.update', { geofence_id: 1, radius: 99, preview: 1 }],
  ['POST /trpc/geofences.update?dry_run=true', { geofence_id: 1, radius: 99 }],
  ['PUT /settings', { dry_run: true }],
  ['POST /automations/webhook/any?dry_run=true', {}],
])('%s is refused as a rehearsal that does not exist', async (route, body) => {
  const before = await places();
  const reply = await send(route, body);
  expect([reply.status, JSON.stringify(reply.body)]).toEqual([400, expect.stringContaining('no dry run')]);
  expect(await places()).toEqual(before);
});

test('a false dry run is only named, and one under the other name is refused', async () => {
  expect((await send('PUT /geofences/1', { dry_run: false })).status).toBe(200);
  const { body } = await send('POST /data-repair/recompute', { vehicle_id: 1, dry_run: true });
  expect(body.details.fields).toMatchObject([{ field: 'dry_run', nearest: 'preview' }]);
});

test("settings and other services' bodies stay free-form", async () => {
  const saved = await send('PUT /settings', { my_own: { a: 1 } }, STRICT);
  expect([saved.status, saved.headers.has('ignored-fields')]).toEqual([200, false]);
  expect((await send('POST /automations/webhook/none?a=1', { b: 2 }, STRICT)).status).toBe(404);
});

test.each([{}, { 'trpc-accept': 'application/jsonl' }])(
  'a batch names the strays of all its calls',
  async (more) => {
    const input = encodeURIComponent(JSON.stringify({ 0: { a: 1 }, 1: { b: 1 } }));
    const url = `${app.url}/api/v1/trpc/geofences.list,drives.list?batch=1&input=${input}`;
    const response = await fetch(url, { headers: more as Record<string, string> });
    await response.text();
    expect(response.headers.get('ignored-fields')?.split(', ').sort()).toEqual(['a', 'b']);
  },
);

test.each([
  ['/drives', '{"limit":1}', 'limit'],
  ['/drives', 'text', 'body'],
  ['/trpc/drives.list', '{"limit":1}', 'limit'],
])('the body of GET %s is named', async (path, body, named) => {
  const headers = { 'content-length': String(body.length) };
  const response = await open(`${app.url}/api/v1${path}`, { method: 'GET', headers }, body);
  response.resume();
  expect([response.statusCode, response.headers['ignored-fields']]).toEqual([200, named]);
});

test('the header is safe and short, whatever the names', async () => {
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`field${index}`, 'secret']));
  const { status, headers } = await send('PUT /geofences/1', {
    'a\r\n,é': 1,
    [`${'x'.repeat(99)}🚗`]: 1,
    ...many,
  });
  expect(status).toBe(200);
  expect(headers.get('ignored-fields')).toMatch(/^a%0D%0A%2C%C3%A9, [\w%, ]{900,1000}\.\.\.$/);
});

test('an unknown command has details', async () => {
  const { body } = await send('POST /vehicles/1/command', { command: 'unlok' });
  expect(body).toMatchObject({ code: 'UNKNOWN_COMMAND', details: { command: 'unlok', nearest: 'unlock' } });
});

test.each([
  ['wait=5, Handling = "strict"; x=1', 'strict'],
  ['handling=lenient, handling=strict', 'lenient'],
  ['note="a, handling=strict"', undefined],
  ['return=minimal; handling=strict', undefined],
])('Prefer: %s', (prefer, handling) => {
  expect(preferenceOf({ prefer }, 'handling')).toBe(handling);
});

test('a union is read as the member that takes the value', () => {
  const members = [
    z.object({ kind: z.literal('a'), x: z.int() }),
    z.object({ kind: z.literal('b'), y: z.int() }),
  ] as const;
  for (const union of [z.union(members), z.discriminatedUnion('kind', members)]) {
    const strays = findStrays(z.array(union), [{ kind: 'b', x: 1, y: 1 }]);
    expect(strays.map(({ path }) => path.join('.'))).toEqual(['0.x']);
  }
});
