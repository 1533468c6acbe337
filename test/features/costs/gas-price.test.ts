import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pollGasPriceIfDue } from '../../../src/features/costs/gas-price/prices.js';
import { startApp, type TestApp } from '../../support/app.js';

const KEY = 'eia-secret-key';
const data = [
  { period: '2024-01-15', value: null },
  { period: '2024-01-08', value: '3.512' },
  { period: '2024-01-01', value: '3.4' },
];
let answer = { status: 200, body: JSON.stringify({ response: { data } }) };
const asked: string[] = [];
const eia = createServer((request, reply) => {
  asked.push(request.url ?? '');
  reply.writeHead(answer.status).end(answer.body);
});
let app: TestApp;
let admin: ReturnType<TestApp['as']>;
const get = async (path: string) => (await admin.get(`/gas-price/${path}`)).body;

beforeAll(async () => {
  await once(eia.listen(0, '127.0.0.1'), 'listening');
  const EIA_BASE_URL = `http://127.0.0.1:${(eia.address() as AddressInfo).port}`;
  app = await startApp({ env: { EIA_BASE_URL, EIA_API_KEY: KEY, FORWARD_AUTH_HEADER: 'X-Forwarded-User' } });
  admin = app.as('alice');
});
afterAll(async () => {
  await app.stop();
  eia.close();
});

test('polls EIA, stores each week once, and is then not due', async () => {
  for (let i = 0; i < 2; i++) expect((await admin.post('/gas-price/poll')).body.price).toBe(3.512);
  expect(asked[0]).toContain(`/v2/petroleum/pri/gnd/data/?api_key=${KEY}&frequency=weekly`);
  expect(await get('history')).toMatchObject([{ price: 3.512, unit: 'gallon' }, { price: 3.4 }]);
  const before = asked.length;
  await pollGasPriceIfDue(app.services);
  expect(asked).toHaveLength(before);
  expect((await admin.post('/gas-price/toggle')).body).toEqual({ enabled: false });
});

test.each([403, 200])('a useless %i leaves the price and hides the key', async (status) => {
  answer = { status, body: `bad key ${KEY}` };
  const reply = await admin.post('/gas-price/poll');
  expect(reply.status).toBe(502);
  const after = await get('status');
  expect(after).toMatchObject({ current_price: 3.512, last_error: expect.stringContaining('EIA') });
  expect(JSON.stringify([reply.body, after, app.logLines])).not.toContain(KEY);
});

test.each([
  [{ price: 2, unit: 'litre' }, 'currency'],
  [{ price: -1, unit: 'litre', currency: 'EUR' }, 'price'],
  [{ price: 2, unit: 'litre', currency: 'EUR', recorded_at: '2100-01-01T00:00:00Z' }, 'recorded_at'],
])('refuses %j', async (body, field) => {
  const reply = await admin.put('/gas-price/config', body);
  expect([reply.status, JSON.stringify(reply.body)]).toEqual([400, expect.stringContaining(field)]);
});

test('savings use the prices of each drive, within one currency', async () => {
  expect(await get('savings')).toMatchObject({ drives: 0, saved: null, savings: [] });
  await admin.put('/settings', { currency: 'EUR', electricity_price: 0.25 });
  for (const [month, price, unit, currency] of [
    [2, 2, 'litre', 'EUR'],
    [3, 3.785411784, 'gallon', 'EUR'],
    [4, 20, 'litre', 'NOK'],
  ])
    await admin.put('/gas-price/config', {
      price,
      unit,
      currency,
      recorded_at: `2024-0${month}-01T00:00:00Z`,
    });
  await app.ingest(
    [{ vin: '5YJ3E1EA7KF000001', field: 'Soc', value: 50, ts: '2024-01-01T00:00:00Z' }],
    admin,
  );
  await app.services.db.query(
    `with car as (select id from vehicles),
     charge as (
       insert into charges (vehicle_id, digest, started_at, duration_s, inferred, energy_added_wh, cost, currency)
       select id, '', '2024-05-09Z', 60, false, 50000, 100, 'NOK' from car)
     insert into drives (vehicle_id, digest, started_at, ended_at, duration_s, distance_m, energy_used_wh)
     select id, '', at, at + interval '1 hour', 3600, 100000, 16000
     from car, generate_series('2024-01-10Z'::timestamptz, '2024-05-11Z', '1 month') at`,
  );
  expect(await get('savings')).toMatchObject({
    drives: 5,
    uncompared_drives: 2,
    saved: null,
    savings: [
      { currency: 'EUR', drives: 2, petrol_cost: 24, electricity_cost: 8, saved: 16 },
      { currency: 'NOK', drives: 1, petrol_cost: 160, electricity_cost: 32, saved: 128 },
    ],
  });
  expect(await get('savings?to=2024-03-01T00:00:00Z&litres_per_100km=5')).toMatchObject({ saved: 6 });
  expect((await app.as('bob').get('/gas-price/savings')).body.drives).toBe(0);
  expect((await app.as('bob').put('/gas-price/config', {})).status).toBe(403);
});
