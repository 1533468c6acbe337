import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { startApp, type TestApp } from '../support/app.js';
import { newVin } from '../support/scenarios.js';
import { launchChromium, seriousFindings, visit } from './browser.js';

let app: TestApp;
let browser: Awaited<ReturnType<typeof launchChromium>>;
let drives: { id: number }[];

const vin = newVin();
const say = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({
    vin,
    field,
    value,
    ts: new Date(Date.UTC(2026, 0, 31, 12, minute)).toISOString(),
  }));
const gauges = (mile: number, kwh: number) => ({
  Odometer: 1000 + mile,
  Location: { latitude: 48.1 + mile * 0.01447, longitude: 11.5 },
  EnergyRemaining: kwh,
  BatteryLevel: kwh * 2,
});
const trip = (minute: number, mile: number, kwh: number) => [
  ...say(minute, { ...gauges(mile, kwh), Gear: 'D', VehicleSpeed: 30 }),
  ...say(minute + 10, { ...gauges(mile + 5, kwh - 2), Gear: 'P', VehicleSpeed: 0 }),
];

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  [app, browser] = await Promise.all([startApp({ env: { RATE_LIMIT_PER_MIN: '0' } }), launchChromium()]);
  await app.ingest([
    ...trip(0, 0, 22),
    ...say(30, { DetailedChargeState: 'Charging', DCChargingPower: 120, DCChargingEnergyIn: 0 }),
    ...say(40, {
      ...gauges(5, 40),
      DetailedChargeState: 'Complete',
      DCChargingPower: 0,
      DCChargingEnergyIn: 20,
    }),
    ...trip(900, 5, 39),
    ...say(1000, { Gear: 'P' }),
  ]);
  await app.services.db.query("update charges set manual_cost = 6, manual_currency = 'USD'");
  drives = (await app.get('/drives')).body;
}, 400_000);
afterAll(() => Promise.all([browser?.close(), app?.stop()]));

async function open(path: string) {
  const { page, problems } = await browser.open(app.url, { width: 390 });
  onTestFinished(async () => {
    expect([...(await seriousFindings(page)), ...problems]).toEqual([]);
    await page.close();
  });
  await visit(page, path);
  return page;
}

test('the diary shows each entry with its energy and cost', async () => {
  const page = await open('/diary');
  const entries = page.locator('main li');
  await entries.first().waitFor();
  expect(await entries.allTextContents()).toEqual(
    [
      /^Parked.*so\sfar/,
      /^Drive.*2 kWh\$0\.60/,
      /^Parked.*1 kWh\$0\.30/,
      /^Charge.*\+20 kWh\$6\.00/,
      /^Parked/,
      /^Drive/,
    ].map((text) => expect.stringMatching(text)),
  );
});

test('the logbook accounts for a corrected distance', async () => {
  await app.put(`/data-repair/drive/${drives[0]?.id}`, { distance_m: 6000 });
  const page = await open('/logbook');
  await page.getByText(/corrected from/).waitFor();
  await page.getByText(/\+ corrections .* on the odometer/).waitFor();
});

test('a merge warns of a charge and of differing purposes before it is made', async () => {
  await app.patch(`/drives/${drives[0]?.id}`, { purpose: 'private' });
  await app.patch(`/drives/${drives[1]?.id}`, { purpose: 'business' });
  const page = await open(`/drives/${drives[1]?.id}`);
  await page.getByRole('button', { name: 'Merge', exact: true }).click();
  await page.getByLabel('Merge with').selectOption('next');
  await page.getByText('The car charged between these drives').waitFor();
  await page.getByText('business and private').waitFor();
  await page.getByRole('button', { name: 'Merge anyway' }).click();
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  expect((await app.get('/drives')).body).toHaveLength(1);
});
