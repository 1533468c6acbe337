import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runImport } from '../../../src/features/transfer/imports/run.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { at, HOME, newOwner, OWNERS, ok, time } from '../../support/priced-charges.js';

let app: TestApp;
let owner: Awaited<ReturnType<typeof newOwner>>;

beforeAll(async () => {
  app = await startApp({
    clock: new ManualClock('2026-11-10T00:00:00Z'),
    env: { ...OWNERS, PRICE_SOURCES_ENABLED: 'false' },
  });
  await ok(app.as('admin').get('/settings'));
  owner = await newOwner(app);
  const { api, place, charge, push, feedId, vehicleId } = owner;
  const home = await place({ cost_per_kwh: 0.5, solar_cost_per_kwh: 0.05 });
  for (const hour of [0, 24]) await charge(hour, [10, 10]);
  await ok(api.patch(`/price-feeds/${feedId}`, { surcharge_per_kwh: 0.1 }));
  await push(24, [0.1, -0.3]);
  await ok(api.put(`/geofences/${home}`, { price_feed_id: feedId, cost_per_kwh: null }));
  await app.services.restoreSolar(vehicleId, [{ from: at(24), to: at(25), wh: 4000 }]);
  await owner.newFeed({ name: 'Supplier', source: 'tibber', token: 'SECRET' });
  const plan = {
    vehicle_id: vehicleId,
    geofence_id: home,
    target_level: 80,
    ready_by: '07:00',
    weekdays: [1],
  };
  await ok(api.post('/charge-plans', plan));
});
afterAll(() => app.stop());

test("settings name a place's feed, and hold no token and no id", async () => {
  const document = await ok(owner.api.get('/settings/export'));
  expect(JSON.stringify(document)).not.toMatch(/SECRET|token|_id"/);
  const other = app.as('other');
  const refusal = async (change: object) =>
    JSON.stringify((await other.post('/settings/import', { ...document, ...change })).body);
  expect(await refusal({ price_feeds: [] })).toContain('You have no price feed');
  expect(
    await refusal({ geofences: [{ name: 'X', ...HOME, radius: 1, price_feed_id: owner.feedId }] }),
  ).toContain('price_feed_id');
  expect(await refusal({ price_feeds: [{ name: 'X', source: 'nord_pool', currency: 'EUR' }] })).toMatch(
    /price_feeds.0.*area/,
  );

  expect(await ok(other.post('/settings/import', document))).toMatchObject({
    price_feeds: { added: 2 },
    notices: [expect.stringMatching(/"Supplier".*Enter its token again/)],
  });
  const [market, supplier] = await ok(other.get('/price-feeds'));
  expect(supplier).toMatchObject({ source: 'tibber', has_token: false });
  expect(await ok(other.get('/geofences'))).toMatchObject([
    { price_feed_id: market.id, solar_cost_per_kwh: 0.05 },
  ]);
  expect(await ok(other.get('/settings/export'))).toEqual(document);
});

test('an account arrives with the same costs and its plan switched off, and a second import changes nothing', async () => {
  const { name, vin, vehicleId } = owner;
  expect(await owner.costs()).toEqual([10, -0.6]);
  const reply = await fetch(`${app.url}/api/v1/export/account`, { headers: { 'x-forwarded-user': name } });
  const text = gunzipSync(await reply.arrayBuffer()).toString();
  expect(text).not.toContain('SECRET');
  const folder = await mkdtemp(join(tmpdir(), 'account-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const move = async (content: string) => {
    await writeFile(join(folder, 'file'), content);
    return (await runImport(app.services, join(folder, 'file'), {})).report?.warnings;
  };
  await ok(owner.api.delete(`/vehicles/${vehicleId}`));

  const api = app.as('admin');
  expect(await move(text)).toContainEqual(
    expect.stringContaining(`plan of ${vin} at "Home" is switched off`),
  );
  expect(await ok(api.get('/charging'))).toMatchObject([{ cost: -0.6 }, { cost: 10 }]);
  const plans = await ok(api.get('/charge-plans'));
  expect(plans).toMatchObject([{ enabled: false, target_level: 80, ready_by: '07:00', weekdays: [1] }]);

  const [market] = await ok(api.get('/price-feeds'));
  await ok(
    api.put(`/price-feeds/${market.id}/prices`, {
      prices: [{ start: time(25), end: time(26), price_per_kwh: 0 }],
    }),
  );
  expect(await move(text)).toEqual([]);
  expect(await ok(api.get('/charging'))).toMatchObject([{ cost: 2.4 }, { cost: 10 }]);
  expect(await ok(api.get('/charge-plans'))).toEqual(plans);
  expect(
    await move(text.replace('"source":"push","currency":"EUR"', '"source":"push","currency":"SEK"')),
  ).toEqual([expect.stringContaining('The prices of "Market" were left out')]);
});
