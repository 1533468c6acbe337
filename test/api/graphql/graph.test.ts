import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { AlertEntity } from '../../../src/features/rules/entities.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin, scenario } from '../../support/scenarios.js';

const [VIN, OTHER_VIN] = [newVin(), newVin()];
let app: TestApp;
let owner: ReturnType<TestApp['as']>;
let car: number;

async function ask(query: string, variables?: object) {
  const { data, errors } = await owner.graphql(query, variables);
  expect(errors).toBeUndefined();
  return data;
}

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  owner = app.as('alice');
  const doors = { vin: VIN, field: 'DoorState', value: { DriverFront: true }, ts: '2026-04-12T00:00:00Z' };
  await app.ingest([...scenario('road-trip', VIN), doors, ...scenario('commute', OTHER_VIN)], owner);
  car = await app.vehicleId(VIN);
  const group = (await owner.post('/groups', { name: 'Vans', vehicle_ids: [car] })).body;
  const config = { url: 'https://example.invalid/hook' };
  await owner.post('/notifications', { name: 'Hook', type: 'webhook', config, enabled: false });
  const rule = { name: 'Low', type: 'battery_low', threshold: 1, group_id: group.id, enabled: false };
  const { id: rule_id } = (await owner.post('/alerts/rules', { ...rule, params: { duration_s: 60 } })).body;
  const alert = {
    owner_id: (await ask('{ me { id } }')).me.id,
    vehicle_id: car,
    rule_id,
    type: 'battery_low',
    severity: 'warning',
    message: 'Low',
    data: { battery_level: 0.5, threshold: 1 },
    occurred_at: '2026-04-12T00:00:00Z',
    created_at: '2026-04-12T00:00:00Z',
  };
  await app.services.db.em().insertMany(AlertEntity, Array(30).fill(alert));
});
afterAll(() => app.stop());

test('relations lead both ways', async () => {
  const data = await ask(`{
    groups { vehicles { vin groups { name } } alertRules { parameters { durationS } channels { alertRules { name } } } }
    alerts(limit: 1) { vehicle { vin } rule { group { name } geofence { id } } }
    trips(vehicleId: ${car}, kind: automatic) { driveCount chargeCount drives { id } chargingSessions { id } }
    changes(types: [drive], vehicleId: ${car}, limit: 1) { changes { ... on DriveChanged { vehicle { vin } } } }
  }`);
  expect(data.groups).toEqual([
    {
      vehicles: [{ vin: VIN, groups: [{ name: 'Vans' }] }],
      alertRules: [{ parameters: { durationS: 60 }, channels: [{ alertRules: [{ name: 'Low' }] }] }],
    },
  ]);
  expect(data.alerts).toEqual([{ vehicle: { vin: VIN }, rule: { group: { name: 'Vans' }, geofence: null } }]);
  const [{ driveCount, chargeCount, drives, chargingSessions }] = data.trips;
  expect([driveCount, drives.length, chargeCount, chargingSessions.length]).toEqual([2, 2, 1, 1]);
  expect(data.changes.changes).toEqual([{ vehicle: { vin: VIN } }]);
});

test('a drive leads to the trips that it is part of', async () => {
  await owner.post('/trips', {
    vehicle_id: car,
    name: 'April',
    start_date: '2026-04-01',
    end_date: '2026-04-30',
  });
  await owner.post('/trips', {
    vehicle_id: car,
    name: 'May',
    start_date: '2026-05-01',
    end_date: '2026-05-30',
  });
  const { drives } = await ask(`{ drives(vehicleId: ${car}) { trips { name driveCount } } }`);
  const trips = [
    { name: null, driveCount: 2 },
    { name: 'April', driveCount: 2 },
  ];
  expect(drives).toEqual([{ trips }, { trips }]);
  expect((await owner.get(`/trips/at?vehicle_id=${car}&time=2026-06-01T00:00:00Z`)).body).toEqual([]);
});

test('a rule leads to its alerts, and an alert to its deliveries', async () => {
  const data = await ask(`{
    alertRules { alertsConnection(first: 1) { totalCount nodes { deliveries { id } } } }
    alerts(ruleId: 999999) { id }
  }`);
  expect(data).toEqual({
    alertRules: [{ alertsConnection: { totalCount: 30, nodes: [{ deliveries: [] }] } }],
    alerts: [],
  });
});

test('thirty parents take as many calls as two', async () => {
  const calls = vi.spyOn(app.services.gate, 'pass');
  onTestFinished(() => calls.mockRestore());
  const count = async (limit: number) => {
    calls.mockClear();
    await ask(`{ alerts(limit: ${limit}) { vehicle { id } rule { channels { id } group { id } } } }`);
    return calls.mock.calls.length;
  };
  expect([await count(2), await count(30)]).toEqual([5, 5]);
});

test('a connection pages through the same rows as the list', async () => {
  const query = `query ($after: String) { drivesConnection(first: 3, after: $after) {
    totalCount edges { cursor node { id } } nodes { id } pageInfo { hasNextPage hasPreviousPage endCursor } } }`;
  const first = (await ask(query)).drivesConnection;
  const second = (await ask(query, { after: first.pageInfo.endCursor })).drivesConnection;
  expect([...first.nodes, ...second.nodes]).toEqual((await ask('{ drives { id } }')).drives);
  expect(first).toMatchObject({ totalCount: 4, pageInfo: { hasNextPage: true, hasPreviousPage: false } });
  expect(second).toMatchObject({ totalCount: 4, pageInfo: { hasNextPage: false, hasPreviousPage: true } });
  expect((await ask(query, { after: first.edges[0].cursor })).drivesConnection.nodes[0]).toEqual(
    first.nodes[1],
  );

  const { vehicles } = await ask('{ vehicles { drivesConnection(first: 1) { totalCount nodes { id } } } }');
  const page = { drivesConnection: { totalCount: 2, nodes: [{ id: expect.any(Number) }] } };
  expect(vehicles).toEqual([page, page]);
});

test('a connection costs by `first`, and is as deep as a list', async () => {
  const nest = (levels: number, first: number): string =>
    levels === 0
      ? 'id'
      : `drivesConnection(first: ${first}) { edges { node { vehicle { ${nest(levels - 1, first)} } } } }`;
  const refusal = async (query: string) => (await owner.graphql(query)).errors?.[0].message;
  expect(await refusal(`{ ${nest(4, 1)} }`)).toBeUndefined();
  expect(await refusal(`{ ${nest(5, 1)} }`)).toContain('depth limit');
  expect(await refusal(`{ ${nest(2, 1000)} }`)).toContain('cost limit');
});

test('a lookup gives null for what is missing, and the rest of the reply stays', async () => {
  expect(
    await ask(`{
      findDrive(driveId: 999999) { id }
      findAlert(alertId: 999999) { id }
      unknown: findVehicleByVin(vin: "5YJ3E1EA7KF999999") { id }
      findVehicleByVin(vin: "${VIN.toLowerCase()}") { id tirePressureLatest { id } }
      findTirePressureLatest(vehicleId: ${car}) { id }
    }`),
  ).toEqual({
    findDrive: null,
    findAlert: null,
    unknown: null,
    findVehicleByVin: { id: car, tirePressureLatest: null },
    findTirePressureLatest: null,
  });
});

test("a lookup gives nothing of another user's", async () => {
  const { data, errors } = await app
    .as('bob')
    .graphql(`{ findVehicle(vehicleId: ${car}) { id } findVehicleByVin(vin: "${VIN}") { id } }`);
  expect(data).toEqual({ findVehicle: null, findVehicleByVin: null });
  expect(errors).toMatchObject([{ path: ['findVehicle'], extensions: { code: 'FORBIDDEN' } }]);
});

test('live state, alert data and settings are typed', async () => {
  await ask('mutation { userSettingsUpdate(units: imperial, electricityPrice: 0.3) { message } }');
  const data = await ask(`{
    live(vehicleId: ${car}) { signals values {
      odometer { ts value } location { value { latitude } } doorState { value { driverFront trunkRear } } tpmsPressureFl { value } } }
    signalHistory(vehicleId: ${car}, field: "Odometer", limit: 1) { value typedValue { number text } }
    alerts(limit: 1) { details { ... on BatteryLowDetails { batteryLevel threshold } } }
    userSettings { units electricityPrice timezone }
  }`);
  const { signals, values } = data.live;
  expect(values).toEqual({
    odometer: signals.Odometer,
    location: { value: { latitude: signals.Location.value.latitude } },
    doorState: { value: { driverFront: true, trunkRear: false } },
    tpmsPressureFl: null,
  });
  expect(data.signalHistory[0].typedValue).toEqual({ number: signals.Odometer.value, text: null });
  expect(data.alerts).toEqual([{ details: { batteryLevel: 0.5, threshold: 1 } }]);
  expect(data.userSettings).toEqual({ units: 'imperial', electricityPrice: 0.3, timezone: 'UTC' });
});

test('an export is fetched from its url', async () => {
  const data = await ask(`{ exportsDownload(type: drives, format: json, vehicleId: ${car}) { url } }`);
  const headers = { 'x-forwarded-user': 'alice' };
  const file = await fetch(new URL(data.exportsDownload.url, app.url), { headers });
  expect(await file.json()).toMatchObject([{ vehicle_id: car }, { vehicle_id: car }]);
});

test.each([
  ['{ drivesConnection(first: 0) { totalCount } }', 'first', 'limit'],
  ['{ drives(vehicleId: -1) { id } }', 'vehicleId', 'vehicle_id'],
  [
    'mutation { userSettingsUpdate(electricityPrice: -1) { message } }',
    'electricityPrice',
    'electricity_price',
  ],
  [
    `mutation { commandSetChargingAmps(vin: "${VIN}", chargingAmps: 99) { message } }`,
    'chargingAmps',
    'params.charging_amps',
  ],
  [
    'mutation { fleetCommandSetChargingAmps(groupId: 1, chargingAmps: 99) { id } }',
    'chargingAmps',
    'params.charging_amps',
  ],
  ['mutation { commandLock { message } }', 'vehicleId', 'vehicle_id'],
  [
    'mutation { geofencesCreate(name: "A", latitude: 1, longitude: 1, radius: 50, tariffs: [{ costPerKwh: 1, startTime: "x" }]) { id } }',
    'tariffs.0.startTime',
    'tariffs.0.start_time',
  ],
])("an error names the argument in GraphQL's spelling: %s", async (query, name, key) => {
  const { extensions } = (await owner.graphql(query)).errors[0];
  expect([extensions.fields[0].field, extensions.details.fields[0].field]).toEqual([name, key]);
});
