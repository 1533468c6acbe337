import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { type Provider, startProvider } from '../../support/ai-providers.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
let provider: Provider;
const post = (path: string, body: object = {}) => app.as('bob').post(path, body);
const sent = () => JSON.stringify(provider.requests.map(({ body }) => body));
const call = (name: string, args: object) => ({ calls: [{ name, args }] });

beforeAll(async () => {
  provider = await startProvider('openai-compatible');
  app = await startApp({
    env: {
      ...provider.env,
      AI_FEATURES: 'summaries,rules',
      AI_RATE_LIMIT_PER_MIN: '100',
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
    },
  });
  for (const user of ['alice', 'bob', 'carol']) await app.as(user).get('/vehicles');
  await app.services.db.query(`
    with cars as (
      insert into vehicles (id, vin, synced_name, owner_id)
      select n, '5YJ3E1EA7KF00000' || n, 'Car of ' || subject, users.id
      from users join (values (1, 'bob'), (2, 'carol')) v (n, subject) using (subject)),
    driven as (
      insert into drives (vehicle_id, digest, started_at, ended_at, duration_s, distance_m, energy_used_wh, start_place)
      select car, '', at::timestamptz, at::timestamptz + interval '20 minutes', 1200, metres, wh, '12 Mill Lane' from (values
        (1, '2024-12-31T23:30Z', 16093.44, 2500), (1, '2025-01-31T23:30Z', 48280.32, null), (2, '2025-01-05T10:00Z', 7000, 900)
      ) v (car, at, metres, wh))
    insert into charges (vehicle_id, digest, started_at, duration_s, inferred, energy_added_wh, manual_cost, manual_currency)
    values (1, '', '2025-01-02T00:00Z', 600, false, 10000, 4, 'EUR')`);
  await app.services.bus.publish(accessChanged);
  await app.as('bob').put('/settings', { units: 'imperial', timezone: 'UTC' });
});
beforeEach(() => void provider.requests.splice(0));
afterAll(() => Promise.all([app.stop(), provider.stop()]));

test("a drive and a charge are summarised from figures in the user's units, without the address", async () => {
  provider.script({ text: 'Ten miles.' }, { text: 'Four euros.' });
  expect((await post('/ai/summaries/drive/1')).body).toMatchObject({
    summary: 'Ten miles.',
    figures: {
      started: '2024-12-31 23:30',
      distance_mi: 10,
      consumption_wh_per_mi: 250,
      top_speed_mi_per_h: null,
    },
  });
  expect(sent()).toContain('consumption_wh_per_mi');
  expect(sent()).not.toContain('Mill Lane');
  expect((await post('/ai/summaries/charge/1')).body.figures).toMatchObject({ cost_per_kwh_added: 0.4 });
});

test('figures follow units that were chosen one by one', async () => {
  await app.as('carol').put('/settings', { distance_unit: 'mi', consumption_unit: 'km_per_kwh' });
  provider.script({ text: 'A short one.' });
  expect((await app.as('carol').post('/ai/summaries/drive/3', {})).body.figures).toMatchObject({
    distance_mi: 4.35,
    consumption_km_per_kwh: 7.78,
    outside_celsius: null,
  });
});

test("a month stands beside the month before, over the caller's cars only", async () => {
  provider.script({ text: 'More than December.' });
  expect((await post('/ai/summaries/month', { month: '2025-01' })).body.figures).toMatchObject({
    totals: { drives: 1, distance_mi: 30, cost_EUR: 4 },
    month_before: { distance_mi: 10 },
    change: { distance_mi: 20, energy_used_kwh: null },
  });
});

test("a stranger's drive and a bad month never reach the provider", async () => {
  expect((await post('/ai/summaries/drive/3')).status).toBe(403);
  expect((await post('/ai/summaries/month', { month: '2025-13' })).status).toBe(400);
  expect(provider.requests).toEqual([]);
});

test('faults in a draft go back to the model, and the create call takes the result', async () => {
  const rule = { name: 'Fast', type: 'speed_limit', vehicle_id: 1 };
  provider.script(
    call('draft_alert_rule', { ...rule, type: 'too_fast' }),
    call('draft_alert_rule', rule),
    call('draft_alert_rule', { ...rule, threshold: 26.82 }),
    { text: 'It warns above 60 mph.' },
  );
  const { body } = await post('/ai/rules/draft', { text: 'Warn me above 60 mph' });
  expect(body).toMatchObject({ kind: 'alert_rule', draft: { ...rule, threshold: 26.82 } });
  expect(sent()).toContain('threshold: ');
  expect(sent()).toContain('Car of bob');
  expect(sent()).not.toContain('carol');
  expect((await app.as('bob').get('/alerts/rules')).body).toEqual([]);
  expect((await post('/alerts/rules', body.draft)).status).toBe(201);
});

const morning = (command: string, vehicle_id = 1) =>
  call('draft_automation', {
    name: 'Morning',
    vehicle_id,
    trigger: 'cron',
    cron: '30 7 * * 1-5',
    actions: [{ type: 'command', command }],
  });

test('an automation is drafted after a look at the commands', async () => {
  provider.script(call('list_commands', {}), morning('honk_horn'), { text: 'It honks.' });
  const { body } = await post('/ai/rules/draft', { text: 'Honk at 7:30', kind: 'automation' });
  expect(sent()).toContain('flash_lights');
  expect(sent()).not.toContain('draft_alert_rule');
  expect((await post('/automations', body.draft)).status).toBe(201);
});

test("a destructive command and a stranger's car make no draft", async () => {
  provider.script(morning('erase_user_data'), morning('honk_horn', 2), { text: 'I cannot.' });
  expect((await post('/ai/rules/draft', { text: 'Erase at 7:30' })).body).toEqual({
    kind: null,
    draft: null,
    explanation: 'I cannot.',
  });
  expect(sent()).toContain('cannot run unattended');
});

test('a model that never gets it right is stopped', async () => {
  provider.script(...Array.from({ length: 6 }, () => call('draft_alert_rule', {})));
  expect((await post('/ai/rules/draft', { text: 'Anything' })).status).toBe(502);
  expect(provider.requests).toHaveLength(6);
});
