import type { Page } from 'playwright-core';
import { beforeAll, expect, it } from 'vitest';
import { succeeds } from '../api/access/household.js';
import { drive, MILE, place } from '../features/care/drives.js';
import { newVin } from '../support/scenarios.js';
import { useWebApp } from './owner.js';

const web = useWebApp();
const vin = newVin();
let id: number;
let car: string;

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

async function fill(page: Page, opener: string, values: Record<string, string>): Promise<void> {
  await button(page, opener).click();
  const dialog = page.getByRole('dialog');
  for (const [name, value] of Object.entries(values)) await dialog.locator(`[name="${name}"]`).fill(value);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await dialog.waitFor({ state: 'detached' });
}

beforeAll(async () => {
  id = await web.addCar([
    ...drive(vin, '2026-02-02T07:00:00Z', 1000, 0, 5),
    ...drive(vin, '2026-02-21T07:00:00Z', 1005, 5, 0),
  ]);
  car = `/vehicles/${id}`;
  const { api } = web;
  await succeeds(api.put('/settings', { units: 'imperial' }));
  await succeeds(api.post(`${car}/tire-sets`, { name: 'Winter', mounted_at: '2026-01-01T00:00:00Z' }));
  const home = (await api.post('/geofences', { name: 'Elm Street', ...place(0), radius: 200 })).body.id;
  const gone = (await api.post('/geofences', { name: 'Old office', ...place(50), radius: 200 })).body.id;
  await succeeds(
    api.post(`${car}/drive-rules`, { name: 'Office', end_geofence_id: gone, purpose: 'business' }),
  );
  await succeeds(api.post(`${car}/drive-rules`, { name: 'Out', start_geofence_id: home, driver: 'Ben' }));
  await succeeds(api.delete(`/geofences/${gone}`));
});

it('keeps a reminder and a lease in the owner’s miles, on a phone', async () => {
  const { page, expectSound } = await web.open('/care');
  await fill(page, 'Add a reminder', { title: 'Rotation', due_odometer_m: '1000', every_m: '6000' });
  await page.getByText('10 mi overdue').waitFor();
  await fill(page, 'Mark done', { cost: '55' });
  await page.getByText('In 6,000 mi').waitFor();
  await page.getByText('$55.00 in all').waitFor();
  await expectSound();

  await tab(page, 'Lease');
  await fill(page, 'Add a lease', {
    starts_on: '2026-02-02',
    ends_on: '2026-12-31',
    allowance_m: '100',
    price: '0.25',
  });
  await page.getByText(/mi over the allowance/).waitFor();
  expect((await web.api.get(`${car}/lease`)).body).toMatchObject({
    allowance_m: expect.closeTo(100 * MILE),
    excess_price_per_km: expect.closeTo(250 / MILE, 6),
  });
  await expectSound();
});

it('previews the rules before it fills past drives, and prints a report without places', async () => {
  const { page, expectSound } = await web.open('/care?tab=rules', { screen: 'desktop', colorScheme: 'dark' });
  await page.getByText('Off, because “Old office” was deleted.').waitFor();
  await expectSound();
  await button(page, 'Past drives').click();
  const driven = async () => (await web.api.get('/drives?driver=Ben')).body.length;
  await button(page, 'Fill in 1 drive').waitFor();
  expect(await driven()).toBe(0);
  await button(page, 'Fill in 1 drive').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await driven()).toBe(1);

  await page.getByRole('link', { name: 'Battery report' }).click();
  await page.getByRole('heading', { name: 'Limits' }).waitFor();
  await expectSound();
  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('body').innerText();
  expect(printed).toContain(vin);
  expect(printed).not.toMatch(/Elm Street|Diary|Print/);
  expect(await page.locator('h1').evaluate((title) => getComputedStyle(title).color)).toBe('rgb(0, 0, 0)');
});

it('shows a viewer the figures and no control', async () => {
  const { page, expectSound } = await web.open('/care?tab=tyres', { as: 'viewer' });
  const main = page.getByRole('main');
  await main.getByText('On the car', { exact: true }).waitFor();
  await expectSound();
  expect(await page.getByRole('tab').allInnerTexts()).toEqual(['Service', 'Tyres', 'Lease']);
  for (const [name, text] of [
    ['Tyres', '16 km'],
    ['Service', 'Service log'],
    ['Lease', 'allowance'],
  ]) {
    await tab(page, name);
    await main.getByText(text).first().waitFor();
    expect(await main.getByRole('button').allInnerTexts()).toEqual([]);
  }
});
