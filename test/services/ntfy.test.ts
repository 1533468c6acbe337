import { afterAll, beforeAll, expect, test } from 'vitest';
import { refusal, succeeds } from '../api/access/household.js';
import { startApp, type TestApp } from '../support/app.js';
import { newVin } from '../support/scenarios.js';
import { type Server, startNtfy } from '../support/servers.js';

let app: TestApp;
let ntfy: Server;

beforeAll(async () => {
  [app, ntfy] = await Promise.all([
    startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User' } }),
    startNtfy(),
  ]);
  await app.as('admin').get('/me');
});
afterAll(() => Promise.all([app?.stop(), ntfy?.stop()]));

const channelFor = (topic: string) => ({ name: 'Phone', type: 'ntfy', config: { server: ntfy.url, topic } });

async function messagesOf(topic: string) {
  const lines = (await (await fetch(`${ntfy.url}/${topic}/json?poll=1`)).text()).split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

test('an alert reaches its topic, with its title as it was typed, and the topic stays secret', async () => {
  const [admin, vin] = [app.as('admin'), newVin()];
  const level = (value: number) => ({ vin, field: 'BatteryLevel', value, ts: new Date().toISOString() });
  const channel = await succeeds(admin.post('/notifications', channelFor('cars-x7')));
  expect(channel).toMatchObject({ config: { server: ntfy.url }, secrets_set: ['topic'] });
  await app.ingest([level(60)], admin);
  const rule = { name: 'Zoë *is* low', type: 'battery_low', threshold: 20, severity: 'critical' };
  await succeeds(admin.post('/alerts/rules', { ...rule, vehicle_id: await app.vehicleId(vin) }));
  await app.ingest([level(13)], admin);
  await expect
    .poll(() => messagesOf('cars-x7'), { interval: 500 })
    .toMatchObject([{ title: rule.name, message: expect.stringContaining('13'), priority: 5 }]);
  expect(JSON.stringify([channel, app.logLines])).not.toContain('cars-x7');
});

test("ntfy's refusal is passed on, and a member may not send to a private address", async () => {
  const { id } = await succeeds(app.as('admin').post('/notifications', channelFor('docs')));
  expect(await succeeds(app.as('admin').post(`/notifications/${id}/test`))).toEqual({
    success: false,
    message: expect.stringMatching(/^ntfy answered 400: .*not allowed/),
  });
  expect(await refusal(app.as('member').post('/notifications', channelFor('mine')))).toBe(
    '400 OUTBOUND_REFUSED',
  );
});
