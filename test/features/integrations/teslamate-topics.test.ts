import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Aedes } from 'aedes';
import { connectAsync, type MqttClient } from 'mqtt';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { VALUE_NAMES } from '../../../src/domain/teslamate/index.js';
import { accessChanged } from '../../../src/features/accounts/index.js';
import { runImport } from '../../../src/features/transfer/imports/run.js';
import { undoImport } from '../../../src/features/transfer/imports/undo.js';
import { changeVehicles } from '../../../src/signals/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { LoggedCar, Tables } from '../../support/teslamate/logger.js';

const vin = (n: number) => `5YJ3E1EA7KF00070${n}`;
const broker = await Aedes.createBroker();
const server = createServer(broker.handle).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `mqtt://127.0.0.1:${(server.address() as AddressInfo).port}`;
const PATIENT = { timeout: 30_000 };
const latest = new Map<string, string>();
let watcher: MqttClient;
let app: TestApp;

const owner = () => app.as('alice');
const choose = (id: number, body: object, client = owner()) =>
  client.put(`/vehicles/${id}/teslamate-id`, body);
const listed = async (client = owner()) => (await client.get('/integrations/teslamate-ids')).body;
const namesUnder = (id: number) =>
  [...latest.keys()].filter((topic) => topic.startsWith(`teslamate/cars/${id}/`));

async function until(holds: () => boolean) {
  while (!holds()) await new Promise((resolve) => watcher.once('message', resolve));
}
const says = (id: number, name: string, payload: string) =>
  until(() => latest.get(`teslamate/cars/${id}/${name}`) === payload);
const isCleared = (id: number) => until(() => namesUnder(id).length === 0);

async function send(n: number, values: object, minutesAgo = 0) {
  const ts = new Date(Date.now() - minutesAgo * 60_000).toISOString();
  await app.ingest(
    Object.entries(values).map(([field, value]) => ({ vin: vin(n), field, value, ts })),
    owner(),
  );
  return app.vehicleId(vin(n));
}

beforeAll(async () => {
  watcher = await connectAsync(url, { reconnectPeriod: 0 });
  watcher.on('message', (topic, payload) =>
    payload.length > 0 ? latest.set(topic, payload.toString()) : latest.delete(topic),
  );
  await watcher.subscribeAsync('teslamate/#');
  app = await startApp({
    env: {
      TESLAMATE_MQTT_ENABLED: 'true',
      HOME_ASSISTANT_MQTT_URL: url,
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
    },
  });
  await owner().get('/me');
});
afterAll(async () => {
  await app?.stop();
  await watcher.endAsync(true);
  broker.close();
  server.close();
});

/** The retained messages that evcc would find now. A bare number or flag is also JSON, and an empty one is not. */
async function evccReads(id: number) {
  const names = [
    ...['usable_battery_level', 'charger_actual_current', 'plugged_in', 'rated_battery_range_km', 'odometer'],
    ...['latitude', 'longitude', 'charge_limit_soc', 'time_to_full_charge', 'charge_energy_added'],
    'is_preconditioning',
  ];
  const retained = new Map<string, string>();
  for await (const { topic, payload } of broker.persistence.createRetainedStream(`teslamate/cars/${id}/+`))
    retained.set(topic.split('/').at(-1), payload.toString());
  return Object.fromEntries(names.map((name) => [name, JSON.parse(retained.get(name) ?? '')]));
}

test('evcc can read its eleven topics while the car is idle, charging and asleep', async () => {
  const id = await send(
    1,
    {
      ...{ VehicleName: 'First', Gear: 'P', Soc: 61.4, RatedRange: 200, Odometer: 1000, ChargeLimitSoc: 80 },
      ...{ Location: { latitude: 52.5, longitude: 13.4 }, HvacPower: 'Off', DetailedChargeState: 'Stopped' },
      ...{ ChargeAmps: '<invalid>', TimeToFullCharge: '<invalid>' },
    },
    9,
  );
  const idle = {
    ...{ usable_battery_level: 61, rated_battery_range_km: 321.87, odometer: 1609.34, charge_limit_soc: 80 },
    ...{ latitude: 52.5, longitude: 13.4, plugged_in: true, is_preconditioning: false },
    ...{ charger_actual_current: 0, time_to_full_charge: 0, charge_energy_added: 0 },
  };
  await expect.poll(() => evccReads(id), PATIENT).toEqual(idle);

  await send(
    1,
    { DetailedChargeState: 'Charging', ChargeAmps: 16, TimeToFullCharge: 1.5, DCChargingEnergyIn: 0.25 },
    8,
  );
  await expect
    .poll(() => evccReads(id), PATIENT)
    .toEqual({
      ...idle,
      charger_actual_current: 16,
      time_to_full_charge: 1.5,
      charge_energy_added: 0.25,
    });

  await send(1, { DetailedChargeState: 'Complete' }, 7);
  await send(1, { Connectivity: 'asleep' }, 1);
  await says(id, 'state', 'asleep');
  await expect.poll(() => evccReads(id), PATIENT).toEqual({ ...idle, charge_energy_added: 0.25 });
});

test('an imported car keeps its id, through a restart and until the import is undone', async () => {
  const first = await send(1, { VehicleName: 'First' });
  const second = await send(2, { VehicleName: 'Second' });
  const tables = new Tables();
  new LoggedCar(tables, { vin: vin(2), name: 'Second' }, Date.UTC(2025, 0, 1), 10_000).wait(1);
  const path = join(app.services.config.DATA_DIR, 'teslamate.bck');
  await writeFile(path, tables.dump());
  const imported = await runImport(app.services, path);
  expect([first, second]).toEqual([1, 2]);
  expect(await listed()).toContainEqual({ vehicle_id: 2, imported_id: 1, keep: false, topic_id: 2 });

  expect((await choose(2, { keep: true })).body).toEqual({
    vehicle_id: 2,
    imported_id: 1,
    keep: true,
    topic_id: 1,
  });
  await says(1, 'display_name', 'Second');
  await says(2, 'display_name', 'First');
  // Nothing of the first car is left under its old id.
  await until(() => !latest.has('teslamate/cars/1/charge_limit_soc'));

  await choose(1, { keep: true, id: 40 });
  await says(40, 'display_name', 'First');
  await isCleared(2);

  await app.restart({ TESLAMATE_MQTT_ENABLED: 'false' });
  await choose(1, { keep: true, id: 41 });
  latest.delete('teslamate/cars/1/display_name');
  await app.restart({ TESLAMATE_MQTT_ENABLED: 'true' });
  await says(1, 'display_name', 'Second');
  await says(41, 'display_name', 'First');
  await isCleared(40);

  await undoImport(app.services, imported.id);
  expect(await listed()).toEqual([
    { vehicle_id: 1, imported_id: null, keep: true, topic_id: 41 },
    { vehicle_id: 2, imported_id: null, keep: false, topic_id: 2 },
  ]);
  await says(2, 'display_name', 'Second');
  await isCleared(1);
});

test("an id is never shared, nor taken from another user's car", async () => {
  const bob = app.as('bob');
  const mine = await send(3, { VehicleName: 'Third' });
  await changeVehicles(app.services.db, { id: mine }, { owner_id: (await bob.get('/me')).body.id });
  app.services.bus.publish(accessChanged);
  const other = await send(4, { VehicleName: 'Fourth' });
  const refusal = async (body: object) => {
    const { status, body: error } = await choose(mine, body, bob);
    return `${status} ${JSON.stringify(error)}`;
  };
  expect(await refusal({ keep: true })).toMatch(/^400 .*no import has noted/);
  expect(await refusal({ keep: false, id: 9 })).toMatch(/^400 .*only for a car that keeps/);
  expect(await refusal({ keep: true, id: other })).toMatch(/^409 .*not yours/);
  await choose(other, { keep: true, id: 50 });
  expect(await refusal({ keep: true, id: 50 })).toMatch(/^409 .*already keeps/);

  const next = other + 1;
  await choose(mine, { keep: true, id: next }, bob);
  expect(await send(5, { VehicleName: 'Fifth' })).toBe(next);
  await says(mine, 'display_name', 'Fifth');
  await says(next, 'display_name', 'Third');
  expect(await listed(bob)).toEqual([{ vehicle_id: mine, imported_id: null, keep: true, topic_id: next }]);
  expect((await choose(mine, { keep: false }, bob)).body.topic_id).toBe(mine);
});

test('the manual names every topic', async () => {
  const manual = await readFile(new URL('../../../docs/owners/teslamate-topics.md', import.meta.url), 'utf8');
  expect(VALUE_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
