import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, HOUR, toMicros } from '../../../src/domain/time.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const [SOLAR, SWAPPED] = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const PLACE = { latitude: 46, longitude: 22.2 };
const time = (hour: number) => formatTimestamp(toMicros('2026-01-01T00:00:00Z') + hour * HOUR);
const clock = new ManualClock('2026-01-10T00:00:00Z');
let app: TestApp;

function charge(vin: string, hour: number, [Soc, endLevel]: [number, number], kwh: number) {
  const frames = [
    {
      DetailedChargeState: 'DetailedChargeStateCharging',
      ACChargingPower: kwh / 2,
      Soc,
      DCChargingEnergyIn: 0,
      Location: PLACE,
    },
    {
      DetailedChargeState: 'DetailedChargeStateStopped',
      ACChargingPower: 0,
      Soc: endLevel,
      DCChargingEnergyIn: kwh,
    },
  ];
  return frames.flatMap((values, index) =>
    Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: time(hour + 2 * index) })),
  );
}

const charges = async () =>
  (await app.get(`/charging?vehicle_id=${await app.vehicleId(SOLAR)}`)).body.toReversed();
const costs = async () => (await charges()).map(({ cost }: { cost: number }) => cost);

beforeAll(async () => {
  app = await startApp({ clock, env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app.stop());

test('the fee is paid once, by the first burst, whichever arrives first', async () => {
  await app.ingest([...charge(SOLAR, 34, [47, 55], 6), ...charge(SOLAR, 58, [54, 62], 6)]);
  await app.post('/geofences', { name: 'Carport', ...PLACE, radius: 100, cost_per_kwh: 0.5, session_fee: 1 });
  expect(await costs()).toEqual([4, 3]);
  await app.ingest(charge(SOLAR, 10, [40, 48], 6));
  expect(await costs()).toEqual([4, 3, 3]);
  const [first, , last] = await charges();
  expect(last.plugged_in_at).toBe(first.started_at);
  const battery = await app.get(`/vehicles/${first.vehicle_id}/battery`);
  expect(battery.body).toMatchObject({ current_capacity_wh: expect.closeTo(75_000), charge_count: 1 });
});

test.each([
  ['hide', 0, {}, [4, 3]],
  ['hide', 1, {}, [4, 3]],
  ['merge', 0, {}, [7, 3]],
  ['split', 0, { at: time(11) }, [1, 3, 3, 3]],
])('it is paid once after a %s of burst %i, and after its undo', async (action, index, body, expected) => {
  const { id } = (await charges())[index];
  const path = `/data-repair/charging/${id}`;
  const reply = await (action === 'hide'
    ? app.delete(`${path}?reason=Test`)
    : app.post(`${path}/${action}`, body));
  expect(await costs()).toEqual(expected);
  // A later pass over the last burst alone must come to the same.
  await app.ingest([
    { vin: SOLAR, field: 'OutsideTemp', value: 9, ts: time(59 + expected.length / 10 + index / 20) },
  ]);
  expect(await costs()).toEqual(expected);
  await app.post(`/data-repair/edits/${reply.body.edit.id}/undo`);
  expect(await costs()).toEqual([4, 3, 3]);
});

test("capacity, health and trend follow a new pack, and the old pack's figure is dropped", async () => {
  const days = (from: number, kwh: number) =>
    [0, 1, 2, 3].flatMap((day) => charge(SWAPPED, 24 * (from + day), [30, 80], kwh));
  await app.ingest(days(0, 31));
  const path = `/vehicles/${await app.vehicleId(SWAPPED)}/battery`;
  await app.put(path, { original_capacity_wh: 70_000 });
  await app.services.db.query('update battery_baselines set set_at = $1', [time(30)]);
  await app.ingest(days(4, 37.5));
  const report = (await app.get(path)).body;
  expect(report).toMatchObject({
    current_capacity_wh: expect.closeTo(75_000),
    previous_capacity_wh: expect.closeTo(62_000),
    original_source: 'first_charges',
    health_score: null,
  });
  expect(toMicros(report.pack_changed_at)).toBe(toMicros(time(96)));
  expect((await app.get(`${path}/history`)).body[0]).toMatchObject({
    pack: 2,
    capacity_wh: expect.closeTo(75_000),
  });
  expect((await app.put(path, { original_capacity_wh: 100_000 })).body.health_score).toBeCloseTo(75);
});
