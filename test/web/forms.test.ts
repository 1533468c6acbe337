import { readFile, rm } from 'node:fs/promises';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { exportFolder } from '../../src/features/transfer/exports/jobs.js';
import { succeeds } from '../api/access/household.js';
import { newVin } from '../support/scenarios.js';
import { useWebApp } from './owner.js';
import { press } from './phone.js';

const web = useWebApp();
let drive: string;

/** What a screen reader says with the field, its error included. */
const noteAt = (input: Locator) =>
  input.evaluate((element) =>
    (element.getAttribute('aria-describedby') ?? '')
      .split(' ')
      .map((id) => element.ownerDocument.getElementById(id)?.textContent)
      .join(' '),
  );

// Ten miles from 12:00 to 12:10 UTC.
beforeAll(async () => {
  const vin = newVin();
  const say = (minute: number, values: object) =>
    Object.entries(values).map(([field, value]) => {
      return { vin, field, value, ts: new Date(Date.UTC(2026, 0, 31, 12, minute)).toISOString() };
    });
  const minutes = Array.from({ length: 11 }, (_, minute) =>
    say(minute, {
      Gear: minute < 10 ? 'D' : 'P',
      VehicleSpeed: minute < 10 ? 60 : 0,
      Odometer: 1000 + minute,
    }),
  );
  await web.addCar([...minutes.flat(), ...say(70, { Gear: 'P' })]);
  drive = `/drives/${(await web.api.get('/drives')).body[0].id}`;
});

test("a viewer's phone chooses units one by one, reads German numbers, and saves only what was typed", async () => {
  const api = web.app.as('viewer');
  await succeeds(api.put('/settings', { units: 'imperial', pressure_unit: { of: 'my own' } }));
  const { page, expectSound } = await web.open('/settings', { as: 'viewer', locale: 'de-DE' });
  const [price, currency] = [page.getByLabel('Electricity price'), page.getByLabel('Currency')];
  expect(await page.getByLabel('Tyre pressure').inputValue()).toBe('psi');
  await page.getByLabel('Temperature').selectOption('°C');
  await page.getByLabel('Consumption').selectOption('mi/kWh');
  await price.fill('0.30');
  await currency.fill('UDS');
  await press(page, 'Save preferences');
  await expect.poll(() => noteAt(price)).toContain('must be a number, written like 1.250,5');
  expect(await noteAt(currency)).toContain('UDS is none');
  await expectSound();

  await succeeds(api.put('/settings', { timezone: 'Asia/Tokyo' }));
  await price.fill('1.250,00');
  await currency.fill('eur');
  await press(page, 'Save preferences');
  await expect.poll(() => page.getByLabel('Time zone').inputValue()).toBe('Asia/Tokyo');
  expect(await succeeds(api.get('/settings'))).toMatchObject({
    units: 'imperial',
    temperature_unit: 'celsius',
    consumption_unit: 'mi_per_kwh',
    pressure_unit: { of: 'my own' },
    electricity_price: 1250,
    currency: 'EUR',
  });

  // What the first save sent is not sent again.
  await succeeds(api.put('/settings', { currency: 'NOK' }));
  await price.fill('');
  await press(page, 'Save preferences');
  await expect.poll(() => currency.inputValue()).toBe('NOK');
  expect(await succeeds(api.get('/settings'))).toMatchObject({ electricity_price: null, currency: 'NOK' });

  await page.goto('/export?tab=scheduled');
  await page.getByText('No exports are scheduled.').waitFor();
  expect(await page.getByRole('button', { name: 'Schedule an export' }).count()).toBe(0);
  await page.getByRole('tab', { name: 'Settings' }).click();
  await page.getByText('Export settings').waitFor();
  expect(await page.getByText('Import settings').count()).toBe(0);
});

test("a repair's limits and refusals stand at their fields, in the owner's units and zone", async () => {
  await succeeds(web.api.put('/settings', { timezone: 'Asia/Tokyo', consumption_unit: 'mi_per_kwh' }));
  const { page, expectSound } = await web.open(drive, {
    screen: 'desktop',
    locale: 'en-US',
    refusals: [400],
  });
  await press(page, 'Correct');
  const dialog = page.getByRole('dialog');
  const [energy, end] = [dialog.getByLabel('Energy used (kWh)'), dialog.getByLabel('End (Asia/Tokyo)')];
  expect(await end.inputValue()).toBe('2026-01-31T21:10');
  await energy.fill('2,500');
  await press(dialog, 'Save corrections');
  await expect.poll(() => noteAt(energy)).toBe('Energy used must be at most 2,000 kWh');

  await energy.fill('2.5');
  await end.fill('2026-01-31T20:00');
  await press(dialog, 'Save corrections');
  await expect.poll(() => noteAt(end)).toMatch(/^End must be after the start, Jan 31, 2026, 9:00\sPM/);
  expect(await page.getByRole('button', { name: 'Dismiss' }).count()).toBe(0);
  await expectSound();

  await end.fill('2026-01-31T21:10');
  await press(dialog, 'Save corrections');
  await page.getByText('4 mi/kWh').first().waitFor();
  const [{ corrections }] = await succeeds(web.api.get('/data-repair/edits'));
  expect(corrections).toEqual({ energy_used_wh: 2500 });
});

test('a download is saved under its name, and says so when its file is gone', async () => {
  await succeeds(web.api.put('/settings', { distance_unit: 'mi' }));
  const { id } = await succeeds(web.api.post('/export/jobs', { type: 'logbook', format: 'csv' }));
  await expect.poll(async () => (await web.api.get(`/export/jobs/${id}`)).body.status).toBe('completed');
  const { page, expectSound } = await web.open('/export', { refusals: [410] });
  const link = page.getByRole('link', { name: 'Download', exact: true });
  const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
  expect(file.suggestedFilename()).toMatch(/logbook.*\.csv$/);
  expect(await readFile(await file.path(), 'utf8')).toContain('1000,1010,10,mi');

  await rm(exportFolder(web.app.services.config), { recursive: true });
  await link.click();
  await page.getByRole('alert').getByText('Export again').waitFor();
  await expectSound();
});
