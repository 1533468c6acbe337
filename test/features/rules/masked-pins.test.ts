import { afterAll, beforeAll, expect, test } from 'vitest';
import { AlertRuleEntity, AutomationEntity } from '../../../src/features/rules/entities.js';
import { succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';

let app: TestApp;
let vehicle_id: number;

const limit = (pin: string, command = 'speed_limit_on') => ({ command, params: { pin } });
const step = (pin: string, command?: string) => ({ type: 'command', ...limit(pin, command) });
const opened = (sealed: string) => JSON.parse(app.services.secrets.open(sealed));

beforeAll(async () => {
  app = await startApp();
  const vin = newVin();
  await app.ingest([{ vin, field: 'BatteryLevel', value: 50, ts: '2026-01-01T00:00:00Z' }]);
  vehicle_id = await app.vehicleId(vin);
});
afterAll(() => app?.stop());

test("a rule's mask keeps its PIN, for the same command only", async () => {
  const rule = { name: 'Low', type: 'battery_low', threshold: 10, vehicle_id };
  const { id, command } = await succeeds(app.post('/alerts/rules', { ...rule, command: limit('7391') }));
  await succeeds(app.put(`/alerts/rules/${id}`, { name: 'Lower', command }));
  expect(opened((await app.services.db.em().findOneOrFail(AlertRuleEntity, id)).command)).toEqual(
    limit('7391'),
  );
  expect((await app.put(`/alerts/rules/${id}`, { command: limit('****', 'speed_limit_off') })).status).toBe(
    400,
  );
  expect((await app.post('/alerts/rules', { ...rule, command })).status).toBe(400);
});

test("an automation's masks keep their PINs when steps move, and are refused where they could mean two", async () => {
  const actions = [step('1111'), step('2222', 'speed_limit_off'), step('3333')];
  const { id } = await succeeds(
    app.post('/automations', { name: 'A', vehicle_id, trigger: 'webhook', actions }),
  );
  const put = (...steps: object[]) => app.put(`/automations/${id}`, { actions: steps });
  await succeeds(put(step('****', 'speed_limit_off'), step('****'), step('****')));
  const { actions: sealed } = await app.services.db.em().findOneOrFail(AutomationEntity, id);
  expect(opened(sealed)).toEqual([actions[1], actions[0], actions[2]]);
  expect((await put(step('****'))).status).toBe(400);
});
