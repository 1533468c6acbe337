import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { SignalValue } from '../../../src/domain/signals/types.js';
import { formatTimestamp, MINUTE, toMicros } from '../../../src/domain/time.js';
import type { DiaryEntry } from '../../../src/features/insight/diary/schema.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin } from '../../support/scenarios.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp({ clock: new ManualClock('2026-03-04T00:00:00Z'), env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app.stop());

const START = toMicros('2026-03-02T00:00:00Z');
const at = (minute: number) => formatTimestamp(START + minute * MINUTE);
type Said = [minute: number, values: Record<string, SignalValue>];
const gauges = (km: number, kwh: number) => ({
  Odometer: 1e6 + km * 1000,
  Location: { latitude: 48 + km / 200, longitude: 11 },
  EnergyRemaining: kwh * 1000,
  BatteryLevel: kwh * 2,
  Soc: kwh * 2,
});
const drive = (minute: number, km: number, kwh: number): Said[] => [
  [minute, { ...gauges(km, kwh), Gear: 'D', VehicleSpeed: 16 }],
  [minute + 10, { ...gauges(km + 10, kwh - 2), Gear: 'P', VehicleSpeed: 0 }],
];

/** A 50 kWh car: a drive, a charge, a drive, a stay with Sentry and an update, a drive, and a charge unseen. */
const DAYS: Said[] = [
  [0, { ...gauges(0, 12), Gear: 'P', DCChargingEnergyIn: 0, Version: '2026.2', SentryMode: 'Off' }],
  ...drive(10, 0, 12),
  [60, { ...gauges(10, 10), DetailedChargeState: 'Charging', DCChargingPower: 180_000 }],
  [
    70,
    {
      ...gauges(10, 40),
      DCChargingEnergyIn: 30_000,
      DetailedChargeState: 'Disconnected',
      DCChargingPower: 0,
    },
  ],
  ...drive(100, 10, 40),
  [110, { SentryMode: 'Armed' }],
  [350, { ...gauges(20, 37), Version: '2026.8', SentryMode: 'Off' }],
  ...drive(400, 20, 37),
  [900, { ...gauges(80, 45), Gear: 'P' }],
  [910, { Gear: 'P' }],
];

async function carWith(said: Said[]) {
  const vin = newVin();
  const samples = said.flatMap(([minute, values]) =>
    Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: START + minute * MINUTE })),
  );
  await app.services.intake.append(samples, 'stream');
  await app.services.worker.drain();
  const id = await app.vehicleId(vin);
  const diary = async (query = ''): Promise<DiaryEntry[]> => {
    const { status, body } = await app.get(`/vehicles/${id}/diary?${query}`);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  };
  /** Oldest first, once it is seen to have no hole and to be the same in pages and periods. */
  const whole = async (): Promise<DiaryEntry[]> => {
    const all = await diary();
    expect(all.map(({ ended_at }) => ended_at)).toEqual([
      null,
      ...all.slice(0, -1).map(({ started_at }) => started_at),
    ]);
    for (let offset = 0; offset <= all.length; offset++)
      expect(await diary(`limit=1&offset=${offset}`)).toEqual(all.slice(offset, offset + 1));
    for (const minute of [15, 65, 200, 500]) {
      const during = all.filter(
        ({ started_at, ended_at }) =>
          started_at < at(minute + 1) && (ended_at === null || ended_at > at(minute)),
      );
      expect(await diary(`from=${at(minute)}&to=${at(minute + 1)}`)).toEqual(during);
    }
    return all.reverse();
  };
  return { id, diary, whole };
}

const kinds = (entries: DiaryEntry[]) =>
  entries.map(({ kind, continued }) => kind + (continued ? '…' : '')).join(' ');

test('tells the days without a hole, at the price of what is in the battery', async () => {
  const car = await carWith(DAYS);
  await app.services.db.query(
    "update charges set manual_cost = 9, manual_currency = 'EUR' where vehicle_id = $1 and not inferred",
    [car.id],
  );
  const entries = await car.whole();
  expect(entries).toMatchObject([
    { kind: 'stay', started_at: at(0), latitude: 48 },
    { kind: 'drive', energy_wh: 2000, cost: null, costs: [] },
    { kind: 'stay', latitude: 48.05 },
    { kind: 'charge', energy_wh: 30_000, cost: 9, currency: 'EUR' },
    { kind: 'stay' },
    { kind: 'drive', distance_m: 10_000, cost: 0.6, currency: 'EUR' },
    { kind: 'stay', energy_wh: 1000, cost: 0.3, causes: { sentry_wh: 1000 }, start_battery_level: 76 },
    { kind: 'update', version: '2026.8', started_at: at(350), duration_s: 0, latitude: 48.1 },
    { kind: 'stay', energy_wh: 0, cost: 0 },
    { kind: 'drive', cost: 0.6 },
    { kind: 'gap', distance_m: 50_000, energy_wh: null },
    { kind: 'charge', inferred: true, energy_wh: 10_000, cost: null },
    { kind: 'stay', ended_at: null, latitude: 48.4, duration_s: (2880 - 900) * 60 },
  ]);
  expect(await car.diary(`from=${at(300)}&to=${at(200)}`)).toEqual([]);
});

test('has no hole after a merge across a charge, or where records are hidden', async () => {
  const car = await carWith(DAYS);
  const all = (await car.diary()).reverse();
  const [first, , third] = all.filter(({ kind }) => kind === 'drive');
  await app.post(`/data-repair/drive/${first?.record_id}/merge`, {});
  const merged = await car.whole();
  expect(merged.slice(1, 4)).toMatchObject([
    { kind: 'drive', distance_m: 20_000, energy_wh: 4000, ended_at: at(60) },
    { kind: 'charge' },
    { kind: 'drive', continued: true, record_id: merged[1]?.record_id, energy_wh: null, ended_at: at(110) },
  ]);
  await app.request('DELETE', `/data-repair/charging/${merged[2]?.record_id}?reason=Wrong`);
  await app.request('DELETE', `/data-repair/drive/${third?.record_id}?reason=Wrong`);
  const hidden = await car.whole();
  expect(kinds(hidden)).toBe('stay drive stay update stay gap gap charge stay');
  expect(hidden[5]).toMatchObject({ distance_m: 10_000, energy_wh: 2000 });
});

test('ends with the charge that goes on', async () => {
  const car = await carWith([
    ...drive(2800, 0, 12),
    [2870, { DetailedChargeState: 'Charging', ACChargingPower: 7000, DCChargingEnergyIn: 0 }],
    [2879, { DCChargingEnergyIn: 1000 }],
  ]);
  expect(await car.diary()).toMatchObject([
    { kind: 'charge', ended_at: null },
    { kind: 'stay' },
    { kind: 'drive' },
  ]);
});

test('reads no more rows for a page when the history is ten times as long', async () => {
  const { db } = app.services;
  const rowsRead = async (days: number): Promise<number> => {
    const car = await carWith([[0, { Gear: 'P' }]]);
    await db.query(
      `with day as (select $2::timestamptz - n * interval '1 day' as at from generate_series(1, $3::int) n),
       driven as (insert into drives (vehicle_id, digest, started_at, ended_at, duration_s)
         select $1, '', at, at + interval '1 hour', 3600 from day)
       insert into charges (vehicle_id, digest, started_at, ended_at, duration_s, inferred)
         select $1, '', at + interval '2 hours', at + interval '3 hours', 3600, false from day`,
      [car.id, at(0), days],
    );
    const query = vi.spyOn(db, 'query');
    expect(await car.diary('limit=20')).toHaveLength(20);
    const replies = query.mock.settledResults.map(({ value }) => value as { vehicle_id?: number }[]);
    query.mockRestore();
    return replies.flat().filter((row) => row?.vehicle_id === car.id).length;
  };
  const short = await rowsRead(220);
  expect(short).toBeGreaterThan(20);
  expect(await rowsRead(2200)).toBe(short);
});
