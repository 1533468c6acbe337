import { afterAll, beforeAll, expect, test } from 'vitest';
import { type RawSignal, startApp, type TestApp } from '../../support/app.js';

const [VIN, EMPTY] = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const DAY = 1440;
let app: TestApp;
let car: string;

function at(minute: number, values: object, vin = VIN): RawSignal[] {
  const ts = new Date(Date.UTC(2025, 0, 1, 8, minute)).toISOString();
  return Object.entries(values).map(([field, value]) => ({ vin, field, value, ts }));
}

/** From 50 to 100 % in five hours, losing a tenth. */
function charge(day: number, packKwh: number): RawSignal[] {
  return Array.from({ length: 11 }, (_, step) =>
    at(day * DAY + 30 * step, {
      DetailedChargeState: step < 10 ? 'DetailedChargeStateCharging' : 'DetailedChargeStateComplete',
      BatteryLevel: 50 + 5 * step,
      RatedRange: 3 * (50 + 5 * step),
      ACChargingPower: step < 10 ? 8 : 0,
      DCChargingEnergyIn: (packKwh * step) / 20,
      ACChargingEnergyIn: (packKwh * step) / 18,
    }),
  ).flat();
}

const get = async (path: string) => (await app.get(`${car}/${path}`)).body;

beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: '0' } });
  const drive = Array.from({ length: 21 }, (_, minute) =>
    at(DAY + minute, {
      Gear: minute < 20 ? 'ShiftStateD' : 'ShiftStateP',
      VehicleSpeed: minute < 20 ? 60 : 0,
      Odometer: 1000 + minute,
      EnergyRemaining: 70 - 0.25 * minute,
      OutsideTemp: 12,
    }),
  );
  const tyres = Array.from({ length: 10 }, (_, day) =>
    at((40 + day) * DAY, { TpmsPressureFl: 2.9 - 0.03 * day, TpmsPressureFr: 2.9 }),
  );
  await app.ingest([
    ...charge(0, 72),
    ...drive.flat(),
    ...charge(35, 71),
    ...tyres.flat(),
    ...at(0, { Locked: true }, EMPTY),
  ]);
  car = `/vehicles/${await app.vehicleId(VIN)}`;
});
afterAll(() => app.stop());

test('only charges to 100 % give a capacity all the same', async () => {
  const report = await get('battery');
  expect(report).toMatchObject({
    charge_count: 2,
    reason: null,
    original_source: 'first_charges',
    health_score: null,
  });
  expect(report.current_capacity_wh).toBeCloseTo(71_500);
  expect(report.rated_range_m).toBeCloseTo(300 * 1609.344);
  expect(report.projected_range_m).toBeCloseTo(286 * 1609.344);
  expect(await get('battery/history')).toMatchObject([
    { month: '2025-02', capacity_wh: expect.closeTo(71_000), odometer_m: expect.closeTo(1020 * 1609.344) },
    { month: '2025-01', capacity_wh: expect.closeTo(72_000) },
  ]);
});

test('one reading of 18.0 kWh at a rounded 27 % does not move the capacity', async () => {
  await app.ingest(at(60 * DAY, { EnergyRemaining: 18, BatteryLevel: 27, Soc: 27 }));
  expect((await get('battery')).current_capacity_wh).toBeCloseTo(71_500);
});

test("the user's figure for a new battery sets the degradation until it is cleared", async () => {
  const put = (original_capacity_wh: number | null) => app.put(`${car}/battery`, { original_capacity_wh });
  expect((await put(89_375)).body).toMatchObject({
    original_source: 'user',
    degradation_percent: expect.closeTo(20),
    health_score: expect.closeTo(80),
  });
  expect(await put(75)).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining('original_capacity_wh') },
  });
  expect((await put(null)).body.original_source).toBe('first_charges');
});

test('energy and efficiency follow the drives of the period', async () => {
  const efficiency_wh_per_m = expect.closeTo(250 / 1609.344, 4);
  expect(await get('energy')).toMatchObject({
    total_energy_used_wh: expect.closeTo(5000),
    efficiency_wh_per_m,
  });
  expect((await get('energy?start_date=2025-01-03')).drive_count).toBe(0);
  expect(await get('efficiency')).toMatchObject({
    by_temperature: [{ from_c: 10, to_c: 15, efficiency_wh_per_m }],
    by_speed: [{ from_mps: 25, to_mps: 27.5, efficiency_wh_per_m }],
  });
});

test('charging curves and losses', async () => {
  expect(await get('charging-losses')).toMatchObject({ charge_count: 2, loss_percent: expect.closeTo(10) });
  const point = { battery_level: 50, power_w: 8000 };
  expect((await get('charging-curve?charger_type=ac'))[0]).toMatchObject({ ...point, charge_count: 2 });
  expect(await get('charging-curve')).toEqual([]);
  const [{ id }] = (await app.get('/charging')).body;
  expect((await app.get(`/charging/${id}/curve`)).body[0]).toMatchObject({ ...point, charge_count: 1 });
});

test('the leaking tyre is named', async () => {
  expect(await get('tire-leaks?end_date=2025-02-20')).toMatchObject([
    { tire: 'front_left', leaking: true },
    { tire: 'front_right', leaking: false },
  ]);
});

test('a car with no data gives nulls and empty lists, in GraphQL too', async () => {
  const { data, errors } =
    await app.graphql(`{ vehicles { vin battery { currentCapacityWh healthScore reason }
    energy { efficiencyWhPerM } capacityHistory { month } tireLeaks { tire } chargingLosses { lossPercent } } }`);
  expect(errors).toBeUndefined();
  expect(data.vehicles).toContainEqual({
    vin: EMPTY,
    battery: { currentCapacityWh: null, healthScore: null, reason: expect.stringMatching(/^no_charges$/i) },
    energy: { efficiencyWhPerM: null },
    capacityHistory: [],
    tireLeaks: [],
    chargingLosses: { lossPercent: null },
  });
});
