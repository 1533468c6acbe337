import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, MINUTE, SECOND } from '../../../src/domain/time.js';
import { DeadLetterEntity } from '../../../src/signals/index.js';
import { connect } from '../../signals/mqtt/support.js';
import { startApp, type TestApp } from '../../support/app.js';
import { JumpingClock } from '../../support/jumping-clock.js';

const clock = new JumpingClock('2026-06-01T10:00:00Z');
let app: TestApp;
let alice: ReturnType<TestApp['as']>;

beforeAll(async () => {
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User' } });
  alice = app.as('alice');
});
afterAll(() => app.stop());

async function addMeter() {
  const { id } = (await alice.post('/geofences', { name: 'Home', latitude: 52, longitude: 13, radius: 50 }))
    .body;
  const path = `/geofences/${id}/solar`;
  return {
    id,
    path,
    topic: `${app.services.config.FLEET_TELEMETRY_TOPIC_BASE}/places/${id}/export_power`,
    read: async () => (await alice.get(path)).body,
    report: (export_power_w: unknown) => alice.put(path, { export_power_w }),
  };
}

test('a reading is unknown before the first, and fresh for five minutes', async () => {
  const meter = await addMeter();
  expect(await meter.read()).toEqual({
    geofence_id: meter.id,
    export_power_w: null,
    read_at: null,
    fresh: false,
  });
  const read_at = formatTimestamp(clock.now());
  const stored = { geofence_id: meter.id, export_power_w: -350.5, read_at, fresh: true };
  expect((await meter.report(-350.5)).body).toEqual(stored);
  expect(await meter.read()).toEqual(stored);
  clock.jump(5 * MINUTE);
  expect(await meter.read()).toEqual({ ...stored, fresh: false });
});

test('a reading is written only when it differs from the last, or that has aged', async () => {
  const meter = await addMeter();
  const first = (await meter.report(2000)).body;
  clock.jump(SECOND);
  await meter.report(2050);
  expect(await meter.read()).toEqual(first);
  await meter.report(2500);
  expect(await meter.read()).toMatchObject({ export_power_w: 2500 });
  clock.jump(15 * SECOND);
  await meter.report(2500);
  expect(await meter.read()).toMatchObject({ read_at: formatTimestamp(clock.now()) });
});

test("refuses what is no power, and another user's place", async () => {
  const meter = await addMeter();
  for (const bad of ['unavailable', null, 1e9]) {
    const { status, body } = await meter.report(bad);
    expect(status).toBe(400);
    expect(JSON.stringify(body)).toContain('export_power_w');
  }
  expect((await app.as('bob').put(meter.path, { export_power_w: 1 })).status).toBe(403);
  expect((await app.as('bob').get(meter.path)).status).toBe(403);
  expect(await meter.read()).toMatchObject({ export_power_w: null });
});

test('takes a bare number over MQTT, and ignores anything else without a dead letter', async () => {
  const [spoilt, meter] = [await addMeter(), await addMeter()];
  const client = await connect(app.mqttUrl);
  const publish = (topic: string, payload: string) => client.publishAsync(topic, payload, { qos: 1 });
  for (const bad of ['unavailable', '', '{"value": 5}', '1e99']) await publish(spoilt.topic, bad);
  for (const place of ['home', '999999', '99999999999'])
    await publish(spoilt.topic.replace(/\d+\/export/, `${place}/export`), '5');
  await publish(`${spoilt.topic}/more`, '5');
  await publish(meter.topic, '-1234.5');
  await expect.poll(meter.read).toMatchObject({ export_power_w: -1234.5, fresh: true });
  expect(await spoilt.read()).toMatchObject({ export_power_w: null });
  expect(await app.services.db.em().count(DeadLetterEntity)).toBe(0);
  const warnings = app.logLines
    .map((line) => JSON.parse(line))
    .filter(({ level }) => level === 'warn' || level === 40);
  expect(warnings.filter(({ msg }) => msg.includes('meter'))).toMatchObject([
    { msg: "A meter's reading over MQTT was ignored: it must be a bare number of watts" },
  ]);
});
