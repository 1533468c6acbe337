import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { addDays, dayBegins, daysOf, isDay, mondayOf } from '../../clients/web/src/pages/history/days.js';
import { succeeds } from '../api/access/household.js';
import { newVin } from '../support/scenarios.js';
import { useWebApp } from './owner.js';
import { press } from './phone.js';

const web = useWebApp();
let car: number;
let van: number;
/** The car's, newest first. */
let drives: { id: number }[];

const DAY = 1440;
/** Minutes from noon on 14 November in Berlin. */
const at = (minute: number) => new Date(Date.UTC(2025, 10, 14, 11, minute)).toISOString();
const say = (vin: string, minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: at(minute) }));
const gauges = (mile: number, kwh: number) => ({
  Odometer: 1000 + mile,
  Location: { latitude: 48.1 + mile * 0.01447, longitude: 11.5 },
  EnergyRemaining: kwh,
  BatteryLevel: kwh * 2,
});
const drive = (vin: string, minute: number, mile: number, kwh: number, miles = 5) => [
  ...say(vin, minute, { ...gauges(mile, kwh), Gear: 'D', VehicleSpeed: 30 }),
  ...say(vin, minute + 10, { ...gauges(mile + miles, kwh - 2), Gear: 'P', VehicleSpeed: 0 }),
];

beforeAll(async () => {
  const [one, two] = [newVin(), newVin()];
  car = await web.addCar([
    ...drive(one, 0, 0, 22),
    ...say(one, 30, { DetailedChargeState: 'Charging', DCChargingPower: 120, DCChargingEnergyIn: 0 }),
    ...say(one, 40, {
      ...gauges(5, 40),
      DetailedChargeState: 'Complete',
      DCChargingPower: 0,
      DCChargingEnergyIn: 20,
    }),
    ...drive(one, 60, 5, 39),
    ...drive(one, DAY, 10, 37, 8),
    ...drive(one, 2 * DAY, 18, 35),
    ...say(one, 2 * DAY + 100, { Gear: 'P' }),
  ]);
  van = await web.addCar([
    ...drive(two, 200, 0, 40),
    ...say(two, 700, { ...gauges(30, 30), Gear: 'P' }),
    ...say(two, 800, { Gear: 'P' }),
  ]);
  await succeeds(web.api.put('/settings', { timezone: 'Europe/Berlin' }));
  await web.app.services.db.query("update charges set manual_cost = 6, manual_currency = 'USD'");
  drives = await succeeds(web.api.get(`/drives?vehicle_id=${car}`));
});

const links = (page: Page) => page.locator('table a[href^="/drives/"]');
const linked = async (page: Page) =>
  (await links(page).evaluateAll((all) => all.map((link) => link.getAttribute('href')))).map((href) =>
    Number(href?.split('/')[2]),
  );
const ids = (...places: number[]) => places.map((place) => drives[place]?.id);
const go = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'History' }).getByRole('link', { name }).click();

async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name, exact: true }).last().click(),
  ]);
  return readFile(await file.path(), 'utf8');
}

test('days step over months, and begin where clocks skip midnight', () => {
  expect([addDays('2024-02-28', 2), mondayOf('2025-11-16')]).toEqual(['2024-03-01', '2025-11-10']);
  expect(['2025-02-30', '0002-01-01', '2025-02-28'].map(isDay)).toEqual([false, false, true]);
  expect(dayBegins('2025-09-07', 'America/Santiago')).toBe('2025-09-07T04:00:00.000Z');
  expect(daysOf({ started_at: at(-720), ended_at: at(2160) }, 'Europe/Berlin')).toEqual({
    first: '2025-11-14',
    last: '2025-11-15',
  });
});

test('a period finds the trips that reach into it when asked, and gaps cover every car', async () => {
  const saved = await succeeds(
    web.api.post('/trips', { vehicle_id: car, name: 'Out', from: at(-60), to: at(100) }),
  );
  const kinds = async (from: number, overlapping = true) =>
    (
      await succeeds(
        web.api.get(`/trips?vehicle_id=${car}&from=${at(from)}&to=${at(300)}&overlapping=${overlapping}`),
      )
    ).map(({ kind }: { kind: string }) => kind);
  for (const during of [5, 20, 65]) expect(await kinds(during)).toEqual(['automatic', 'saved']);
  expect([await kinds(5, false), await kinds(70), await kinds(100)]).toEqual([[], ['saved'], []]);
  await succeeds(web.api.delete(`/trips/${saved.id}`));
  expect(await succeeds(web.api.get('/gaps'))).toMatchObject([{ vehicle_id: van }]);
  expect(await succeeds(web.api.get(`/gaps?vehicle_id=${car}`))).toEqual([]);
});

test('the diary opens on the newest day, and passes its days on to lists that keep their place', async () => {
  const { page, expectSound } = await web.open('/diary');
  await page.getByRole('heading', { name: /Sunday.*16/ }).waitFor();
  await press(page, 'Previous day');
  await press(page, 'Previous day');
  await page.locator('main li', { hasText: /^Charge.*\+20 kWh\$6\.00/ }).waitFor();
  await expectSound();
  await page.getByText('Week', { exact: true }).click();
  await page.getByRole('heading', { name: /Saturday.*15/ }).waitFor();

  await go(page, 'Drives');
  await expect.poll(() => linked(page)).toEqual(ids(0, 1, 2, 3));
  await page.getByLabel('Sort').selectOption('Farthest first');
  await expect.poll(async () => (await linked(page))[0]).toBe(drives[1]?.id);
  await expectSound();
  await page.evaluate('scrollTo(0, 9999)');
  const [address, place] = [page.url(), await page.evaluate('scrollY')];
  expect(place).toBeGreaterThan(0);
  await links(page).last().click();
  await page.getByRole('heading', { name: 'Logbook entry' }).waitFor();

  const id = Number(page.url().split('/').at(-1));
  await page.getByLabel('Notes').fill('Zoë’s recital');
  await succeeds(web.api.patch(`/drives/${id}`, { purpose: 'private' }));
  await press(page, 'Save entry');
  await page.getByText('Logbook entry saved').waitFor();
  expect(await succeeds(web.api.get(`/drives/${id}`))).toMatchObject({
    purpose: 'private',
    notes: 'Zoë’s recital',
  });

  await page.goBack();
  await expect.poll(async () => [page.url(), await page.evaluate('scrollY')]).toEqual([address, place]);
  await page.getByLabel('Search').fill('zoe');
  await expect.poll(() => linked(page)).toEqual([id]);
  await page.locator('dl', { hasText: /^Drives1Distance/ }).waitFor();
});

test('a trip shows exactly its days and records, and its routes download', async () => {
  const days = { start_date: '2025-11-14', end_date: '2025-11-15' };
  await succeeds(web.api.post('/trips', { vehicle_id: car, name: 'Alps', ...days }));
  const { page, expectSound } = await web.open('/trips?period=custom&from=2025-11-15&to=2025-11-15', {
    screen: 'desktop',
  });
  await page.getByRole('link', { name: 'Alps' }).click();
  await page.getByText('Nov 14, 2025 – Nov 15, 2025').waitFor();
  await expect.poll(() => linked(page)).toEqual(ids(3, 2, 1));
  await page.locator('.map-pin[data-kind=charge]').waitFor();
  await expectSound();
  await press(page, 'Edit');
  expect(await page.getByLabel('Last day').inputValue()).toBe(days.end_date);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Export' }).click();
  await page.getByRole('heading', { name: 'Routes of one car' }).waitFor();
  expect(await download(page, 'GPX')).toContain('<trkpt');
});

test('the logbook has its gaps, marks many drives, holds a choice, and exports what is selected', async () => {
  await succeeds(web.api.put(`/data-repair/drive/${drives[0]?.id}`, { distance_m: 6000 }));
  const { page, expectSound } = await web.open('/logbook');
  await page.locator('tbody tr').nth(2).getByText('Gap: driven unseen').waitFor();
  await page.getByText(/corrected from/).waitFor();
  await page.getByText(/\+ corrections .* on the odometer/).waitFor();
  await page.getByLabel('Select all on this page').check();
  await expectSound();
  await press(page, 'Commute');
  await page.getByText('5 drives marked').waitFor();
  const picker = page.getByLabel(/^Purpose of/).first();
  await expect.poll(() => picker.inputValue()).toBe('commute');

  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(/drives\.list/, (route) => held.then(() => route.continue()));
  await Promise.all([page.waitForRequest(/drives\.list/), picker.selectOption('business')]);
  expect(await picker.inputValue()).toBe('business');
  release();

  await page.getByRole('combobox', { name: 'Purpose', exact: true }).selectOption('business');
  const file = await download(page, 'Export');
  expect([file.includes('business'), file.includes('commute')]).toEqual([true, false]);
});

test('a viewer finds the gaps of every car, and nothing to change', async () => {
  const { page, expectSound } = await web.open('/drives?tab=gaps', { as: 'viewer', screen: 'desktop' });
  await page.getByRole('table', { name: 'Gaps' }).waitFor();
  await go(page, 'Logbook');
  await page.getByRole('columnheader', { name: 'Car' }).waitFor();
  expect(await page.locator('table :is(input, select)').count()).toBe(0);
  await go(page, 'Charges');
  await page.getByRole('cell', { name: '$6.00' }).waitFor();
  await expectSound();
  await page.getByLabel('Charger').selectOption('ac');
  await page.getByText('No charges match').waitFor();
  await go(page, 'Trips');
  await page
    .getByRole('link', { name: /^Trip of/ })
    .first()
    .click();
  await page.getByRole('heading', { name: '1 drive' }).waitFor();
  expect(await page.getByRole('button', { name: /Name and save|Edit|Delete/ }).count()).toBe(0);
});

test('a merge warns of a charge and of differing purposes before it is made', async () => {
  await web.api.patch(`/drives/${drives[2]?.id}`, { purpose: 'private' });
  await web.api.patch(`/drives/${drives[3]?.id}`, { purpose: 'business' });
  const { page } = await web.open(`/drives/${drives[3]?.id}`);
  await press(page, 'Merge');
  await page.getByLabel('Merge with').selectOption('next');
  await page.getByText('The car charged between these drives').waitFor();
  await page.getByText('business and private').waitFor();
  await press(page, 'Merge anyway');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  expect((await web.api.get(`/drives?vehicle_id=${car}`)).body).toHaveLength(3);
});
