import type { Locator, Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { firstDay, isDay } from '../../clients/web/src/pages/insight/periods.js';
import { signalName } from '../../clients/web/src/pages/insight/signalNames.js';
import { SIGNALS } from '../../src/domain/signals/index.js';
import { succeeds } from '../api/access/household.js';
import { newVin } from '../support/scenarios.js';
import { useWebApp } from './owner.js';

const web = useWebApp();
const vin = newVin();
const at = (minute: number) => new Date(Date.UTC(2026, 0, 31, 12, minute)).toISOString();
const say = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: at(minute) }));
const gauges = (mile: number, kwh: number) => ({
  Odometer: 1000 + mile,
  EnergyRemaining: kwh,
  BatteryLevel: kwh * 2,
});
const figure = (page: Page, name: string) => page.locator(`dt:text-is("${name}") + dd`).textContent();
let car: number;

/** What the legend says with the pointer at this share of the chart's width. */
async function expectReading(chart: Locator, share: number, text: string): Promise<void> {
  const area = chart.locator('.u-over');
  async function read() {
    const width = await area.evaluate((element) => element.clientWidth);
    await area.hover({ position: { x: width * share, y: 20 } });
    return chart.locator('.u-value').last().textContent();
  }
  await expect.poll(read, { timeout: 60_000 }).toBe(text);
}

beforeAll(async () => {
  car = await web.addCar([
    ...say(0, { ...gauges(0, 22), Gear: 'D', VehicleSpeed: 60, Locked: true, TpmsPressureFl: 2.9 }),
    ...say(10, { ...gauges(10, 20), Gear: 'P', VehicleSpeed: 0 }),
    ...say(30, { DetailedChargeState: 'Charging', DCChargingPower: 120, DCChargingEnergyIn: 0 }),
    ...say(40, {
      ...gauges(10, 40),
      DetailedChargeState: 'Complete',
      DCChargingPower: 0,
      DCChargingEnergyIn: 20,
    }),
    ...say(60, { Connectivity: 'asleep' }),
    ...say(900, { Connectivity: 'online', Locked: false }),
  ]);
  await web.app.services.db.query("update charges set manual_cost = 6, manual_currency = 'USD'");
  const petrol = { price: 2, unit: 'litre', currency: 'USD', recorded_at: '2026-01-01T00:00:00Z' };
  await succeeds(web.api.put('/gas-price/config', petrol));
  // There the drive is on 1 February.
  const settings = { timezone: 'Pacific/Auckland', currency: 'USD', electricity_price: 0.25 };
  await succeeds(
    web.api.put('/settings', { ...settings, distance_unit: 'mi', consumption_unit: 'mi_per_kwh' }),
  );
});

test("a phone shows a month in the owner's zone and units, and says why two costs differ", async () => {
  const { page, expectSound } = await web.open('/statistics?date=2026-01-31');
  await page.getByText('No drives or charges in this month.').waitFor();
  await page.getByRole('button', { name: 'Next month' }).click();
  expect(await figure(page, 'Distance')).toBe('10 mi');
  expect(await figure(page, 'Consumption')).toBe('5 mi/kWh');
  expect(await figure(page, 'Cost per kWh')).toBe('$0.30');
  expect(await figure(page, 'Cost per 100 mi')).toBe('$60.00');
  await page.getByText('The $6.00 spent on charging also paid for').waitFor();
  await page.getByRole('button', { name: 'Set petrol price' }).waitFor();
  await page.getByRole('figure', { name: 'Consumption by day' }).waitFor();
  await expectSound();

  const record = page.getByRole('link', { name: /Biggest charge.*20 kWh/ });
  const [charge] = (await web.api.get(`/charging?vehicle_id=${car}`)).body;
  expect(await record.getAttribute('href')).toBe(`/charges/${charge.id}`);
});

test('a viewer on a desktop comes by the old addresses, and is offered nothing to change', async () => {
  const { page, expectSound } = await web.open(`/activity?tab=tyres&vehicle=${car}`, {
    as: 'viewer',
    screen: 'desktop',
  });
  await page.getByRole('figure', { name: 'Tyre pressure' }).waitFor();
  await page.getByRole('tab', { name: 'Battery' }).click();
  await page.getByText('Capacity now').waitFor();
  expect(await page.getByRole('button', { name: /^Set / }).count()).toBe(0);

  await page.goto('/energy?tab=costs');
  await page.waitForURL('/statistics');
  await page.goto('/statistics?by=year&date=2026-06-01');
  expect(await figure(page, 'Distance')).toBe('16.1 km');
  await page.getByText('per litre').waitFor();
  expect(await page.getByRole('button', { name: /^Set / }).count()).toBe(0);
  await expectSound();
});

test('signals are those with data, by name, and states are bands', async () => {
  const { page, expectSound } = await web.open(
    '/signals?field=Gear&period=custom&from=2026-02-01&to=2026-02-01',
  );
  expect(await page.getByRole('figure', { name: 'Gear' }).textContent()).toMatch(
    /^Park22 h 50 minDrive10 min/,
  );
  await expectSound();

  await page.getByRole('combobox', { name: 'Signal' }).fill('pressure');
  await expect
    .poll(() => page.getByRole('listbox').getByRole('option').allTextContents(), { timeout: 60_000 })
    .toEqual(['Tyre pressure, front left (bar)']);
  await page.getByRole('combobox', { name: 'Signal' }).fill('speed');
  await page.getByRole('option', { name: 'Speed (mph)' }).click();
  expect(await figure(page, 'Highest')).toBe('60 mph');

  // It stood from 01:10, and slept from 02:00 to 16:00.
  const chart = page.getByRole('figure', { name: 'Speed' });
  await expectReading(chart, 1.7 / 24, '0 mph');
  await expectReading(chart, 12 / 24, '–');
});

test('a series starts with what was held, and has no power through sleep', async () => {
  const steps = async (field: string) =>
    (await web.api.get(`/vehicles/${car}/signal-series/${field}?from=${at(35)}&to=${at(1000)}`)).body.steps;
  expect(await steps('DCChargingPower')).toEqual([
    { ts: at(35), value: 120_000 },
    { ts: at(40), value: 0 },
    { ts: at(60), value: null },
  ]);
  expect(await steps('Locked')).toEqual([
    { ts: at(35), value: true },
    { ts: at(900), value: false },
  ]);
});

test('a charge has no power while the car is offline', async () => {
  const other = newVin();
  const id = await web.addCar(
    [
      ...say(-90_000, { DetailedChargeState: 'Charging', ACChargingPower: 11, BatteryLevel: 40 }),
      ...say(-89_990, { BatteryLevel: 42 }),
      ...say(-89_980, { Connectivity: 'offline' }),
      ...say(-89_900, { Connectivity: 'online', ACChargingPower: 10, BatteryLevel: 60 }),
      ...say(-89_890, { DetailedChargeState: 'Complete', ACChargingPower: 0, BatteryLevel: 62 }),
    ].map((signal) => ({ ...signal, vin: other })),
  );
  const { steps } = (await web.api.get(`/vehicles/${id}/signal-series/ACChargingPower`)).body;
  expect(steps.map(({ value }) => value)).toEqual([11_000, null, 10_000, 0]);

  const [charge] = (await web.api.get(`/charging?vehicle_id=${id}`)).body;
  const { page } = await web.open(`/charges/${charge.id}`);
  const chart = page.getByRole('figure', { name: 'Power', exact: true });
  await expectReading(chart, 15 / 110, '11 kW');
  await expectReading(chart, 60 / 110, '–');
});

test('periods step over the ends of months and years, and no two signals share a name', () => {
  expect(firstDay('2026-03-31', 'month', -1)).toBe('2026-02-01');
  expect(firstDay('2027-01-03', 'week')).toBe('2026-12-28');
  expect(firstDay('2024-02-29', 'year', 1)).toBe('2025-01-01');
  expect(['2026-02-28', '2026-02-30', '2026-13-01', 'soon'].filter(isDay)).toEqual(['2026-02-28']);
  const names = [...SIGNALS.keys()].map(signalName);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
