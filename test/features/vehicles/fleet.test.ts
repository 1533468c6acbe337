import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, formatTimestamp, HOUR, toMicros } from '../../../src/domain/time.js';
import { adoptRules } from '../../../src/features/history/timeline/rules.js';
import { currentState } from '../../../src/features/vehicles/fleet/current-state.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const NOW = toMicros('2026-03-04T00:00:00Z');
const clock = new ManualClock(NOW);
let app: TestApp;

beforeAll(async () => {
  app = await startApp({ clock });
});
afterAll(() => app.stop());

test.each([
  ['5YJSA1E50NF000011', 'lychee', 'Model S', 'ModelS'],
  ['5YJSA1E50NF000012', 'models2', 'Model S', 'ModelS'],
  ['7SAXCBE50NF000013', 'tamarind', 'Model X', 'ModelX'],
])('%s, stored as %s, is a %s', async (vin, value, model, car_type) => {
  await app.services.intake.append([{ vin, field: 'CarType', value, ts: NOW - HOUR }], 'poll');
  const id = await app.vehicleId(vin);
  expect((await app.get(`/vehicles/${id}`)).body.model).toBe(model);
  expect((await app.get(`/vehicle-config/latest?vehicle_id=${id}`)).body).toMatchObject({ car_type });
});

test.each([
  [null, HOUR, 'asleep'],
  ['parked', HOUR, 'asleep'],
  ['parked', 3 * DAY, 'offline'],
  ['parked', -HOUR, 'parked'],
  ['asleep', 5 * DAY, 'asleep'],
  ['driving', HOUR, 'offline'],
  ['charging', HOUR, 'offline'],
  ['offline', HOUR, 'offline'],
])(
  'a car that was %s, and is synced as offline %i µs after its last signal, is %s',
  (state, after, expected) => {
    const row = { state, synced_state: 'offline', synced_at: formatTimestamp(NOW + after) };
    expect(currentState(row, NOW)).toBe(expected);
  },
);

test('a stored offline spell becomes sleep under new rules, and offline again after three days', async () => {
  const { db, worker } = app.services;
  const vin = '5YJ3E1EA7KF000014';
  await app.ingest([
    { vin, field: 'Gear', value: 'P', ts: formatTimestamp(NOW - 2 * HOUR) },
    { vin, field: 'Connectivity', value: 'DISCONNECTED', ts: formatTimestamp(NOW - HOUR) },
  ]);
  const id = await app.vehicleId(vin);
  const states = () =>
    db.query('select id, state from states where vehicle_id = $1 order by started_at', [id]);
  const before = await states();
  expect(before).toMatchObject([{ state: 'parked' }, { state: 'asleep' }]);

  await db.query(`update states set state = 'offline', digest = '' where state = 'asleep'`);
  await adoptRules(db, { version: 'another' });
  await worker.drain([id]);
  expect(await states()).toEqual(before);

  clock.advance(3 * DAY);
  await worker.drain([id]);
  await expect.poll(async () => (await app.get(`/vehicles/${id}`)).body.state).toBe('offline');
});

test('a night out of reach is sleep, and its loss is vampire drain', async () => {
  const vin = '5YJ3E1EA7KF000015';
  const at = (hour: number, values: object) =>
    Object.entries(values).map(([field, value]) => ({
      vin,
      field,
      value,
      ts: formatTimestamp(NOW - DAY + hour * HOUR),
    }));
  await app.ingest([
    ...at(0, { Gear: 'D', Odometer: 100, BatteryLevel: 80, EnergyRemaining: 60 }),
    ...at(0.1, { Gear: 'P', Odometer: 105, BatteryLevel: 78, EnergyRemaining: 58.5 }),
    ...at(0.5, { Connectivity: 'DISCONNECTED' }),
    ...at(12, { Gear: 'D', Odometer: 105, BatteryLevel: 77, EnergyRemaining: 58 }),
    ...at(12.1, { Gear: 'P', Odometer: 110, BatteryLevel: 75, EnergyRemaining: 56.5 }),
  ]);
  const query = `vehicle_id=${await app.vehicleId(vin)}&from=2026-03-03T00:00:00Z&to=2026-03-04T00:00:00Z`;
  const states = (await app.get(`/states/timeline?${query}`)).body;
  expect(states).toContainEqual(expect.objectContaining({ state: 'asleep', duration_s: 11.5 * 3600 }));
  expect((await app.get(`/vampire-drain?${query}`)).body).toMatchObject([{ energy_lost_wh: 500 }]);
});
