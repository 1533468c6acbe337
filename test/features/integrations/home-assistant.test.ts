import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Aedes } from 'aedes';
import { connectAsync } from 'mqtt';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';

const VIN = '5YJ3E1EA7KF000601';
let app: TestApp;
let id: number;
let ticks = 0;

const send = (values: Record<string, unknown>) => {
  const ts = new Date(Date.UTC(2025, 0, 1) + 1000 * ticks++).toISOString();
  return app.ingest(Object.entries(values).map(([field, value]) => ({ vin: VIN, field, value, ts })));
};

async function watch(url: string) {
  const client = await connectAsync(url, { reconnectPeriod: 0 });
  onTestFinished(() => client.endAsync(true));
  const latest = new Map<string, string>();
  const seen: string[] = [];
  client.on('error', () => {});
  client.on('message', (topic, payload) => {
    seen.push(topic);
    if (payload.length > 0) latest.set(topic, payload.toString());
    else latest.delete(topic);
  });
  await client.subscribeAsync(['teslamate/#', 'voltrail/#', 'homeassistant/#']);
  const until = async (topic: string, payload: string | undefined) => {
    while (latest.get(topic) !== payload) await new Promise((resolve) => client.once('message', resolve));
  };
  return { latest, seen, until };
}

beforeAll(async () => {
  const env = {
    HOME_ASSISTANT_ENABLED: 'true',
    TESLAMATE_MQTT_ENABLED: 'true',
    MQTT_URL: '',
    MQTT_PORT: '0',
  };
  app = await startApp({ env });
  await send({
    Odometer: 1000,
    Locked: true,
    TpmsPressureFl: 2.9,
    TimeToFullCharge: 1.5,
    VehicleSpeed: 50,
    Location: { latitude: 52.5, longitude: 13.4 },
  });
  id = await app.vehicleId(VIN);
});
afterAll(() => app.stop());

test('a late subscriber of the embedded broker reads retained values and discovery, then only changes', async () => {
  const car = `teslamate/cars/${id}`;
  await (await watch(app.mqttUrl)).until(`voltrail/cars/${id}/locked`, 'true');
  const { latest, seen, until } = await watch(app.mqttUrl);
  await until('voltrail/status', 'online');
  await send({ Odometer: 1000, Locked: false });
  await until(`voltrail/cars/${id}/locked`, 'false');
  expect(Object.fromEntries(latest)).toMatchObject({
    [`${car}/odometer`]: '1609.34',
    [`${car}/speed`]: '80',
    [`${car}/model`]: '3',
    [`${car}/locked`]: 'false',
    [`${car}/tpms_pressure_fl`]: '2.9',
    [`${car}/time_to_full_charge`]: '1.5',
    [`voltrail/cars/${id}/inside_temp`]: 'None',
  });
  expect(latest.has(`${car}/inside_temp`)).toBe(false);
  expect(seen.filter((topic) => topic === `${car}/odometer`)).toHaveLength(1);
  const tracker = JSON.parse(latest.get(`homeassistant/device_tracker/voltrail_${id}/location/config`) ?? '');
  expect(latest.get(tracker.availability_topic)).toBe('online');
  expect(JSON.parse(latest.get(tracker.json_attributes_topic) ?? '')).toEqual({
    latitude: 52.5,
    longitude: 13.4,
  });
});

test('the start of the state follows the history, with six decimals', async () => {
  const { until } = await watch(app.mqttUrl);
  for (const Gear of ['ShiftStateD', 'ShiftStateP', 'ShiftStateD']) {
    ticks += 3600;
    await send({ Gear, VehicleSpeed: Gear === 'ShiftStateD' ? 50 : 0 });
    const [{ since }] = await app.services.db.query(
      `select to_char(max(started_at), 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as since from states`,
    );
    await until(`teslamate/cars/${id}/since`, since);
    expect(since).toMatch(/^2025-.*\.000000Z$/);
  }
}, 30_000);

test('a parked car that leaves the stream is published as asleep', async () => {
  const { until } = await watch(app.mqttUrl);
  const vin = '5YJ3E1EA7KF000602';
  const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
  await app.ingest([
    { vin, field: 'Gear', value: 'P', ts: ago(20) },
    { vin, field: 'Connectivity', value: 'DISCONNECTED', ts: ago(5) },
  ]);
  const sleeper = await app.vehicleId(vin);
  await until(`teslamate/cars/${sleeper}/state`, 'asleep');
  await until(`voltrail/cars/${sleeper}/state`, 'asleep');
  expect((await app.get(`/vehicles/${sleeper}`)).body.state).toBe('asleep');
  await app.services.fleet.delete(sleeper);
  await until(`voltrail/cars/${sleeper}/vin`, undefined);
});

test('a replica stops publishing when another has taken its lease, and goes on when that is free', async () => {
  const { db } = app.services;
  const { until } = await watch(app.mqttUrl);
  await until('voltrail/status', 'online');
  const taken = await db.query(
    `update leases set holder = 'another', expires_at = 'infinity' where name = 'job:home-assistant' returning name`,
  );
  expect(taken).toHaveLength(1);
  await until('voltrail/status', 'offline');
  await db.query(`delete from leases where holder = 'another'`);
  await until('voltrail/status', 'online');
}, 30_000);

test('another broker says offline when the connection dies, and a car deleted meanwhile is cleared', async () => {
  const broker = await Aedes.createBroker();
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    broker.handle(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    broker.close();
    server.close();
  });
  const url = `mqtt://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { latest, until } = await watch(url);
  await app.restart({ HOME_ASSISTANT_MQTT_URL: url });
  await until('voltrail/status', 'online');
  expect(latest.get(`teslamate/cars/${id}/odometer`)).toBe('1609.34');

  sockets.at(-1)?.destroy();
  await until('voltrail/status', 'offline');
  expect((await app.delete(`/vehicles/${id}`)).status).toBeLessThan(300);
  await until(`voltrail/cars/${id}/vin`, undefined);
  await until('voltrail/status', 'online');
  expect([...latest.keys()]).toEqual(['voltrail/status']);

  await app.restart({ HOME_ASSISTANT_ENABLED: 'false', TESLAMATE_MQTT_ENABLED: 'false' });
  await until('voltrail/status', 'offline');
  expect(app.services.scheduler.statuses.map(({ name }) => name)).not.toContain('home-assistant');
}, 30_000);
