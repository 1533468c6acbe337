import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, MINUTE, SECOND, toMicros } from '../../src/domain/time.js';
import { succeeds } from '../api/access/household.js';
import { ManualClock } from '../support/clock.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';
import { useWebApp } from './owner.js';
import { press, pressAndConfirm } from './phone.js';

const clock = new ManualClock(toMicros(new Date().toISOString()) - 60 * MINUTE);
let tesla: LinkedApp;
let id: number;

const web = useWebApp({ clock }, async (options) => {
  tesla = await startLinkedApp({ ...options, linked: false });
  return tesla.app;
});

async function pass(span: number) {
  clock.advance(span);
  await tesla.sim.advance();
}

const signals = (values: object, vin = SIMULATED_VIN) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: formatTimestamp(clock.now()) }));

beforeAll(async () => {
  await tesla.link(web.api);
  const [car] = tesla.cars;
  tesla.sim.configureStreaming(car.vin);
  tesla.sim.streamTo(async (streamed) => void (await web.app.ingest(streamed, web.api)));
  const alert = { active: true, started_at: formatTimestamp(clock.now()), audiences: ['Customer'] };
  id = await web.addCar([...car.snapshot(), ...signals({ 'Alert:VCFRONT_a361_washerFluidLow': alert })]);
  const { latitude, longitude } = await succeeds(web.api.get(`/vehicles/${id}`));
  await succeeds(web.api.post('/geofences', { name: 'Our house', latitude, longitude, radius: 100 }));
  await succeeds(web.api.put('/settings', { units: 'imperial' }));
});
afterAll(() => tesla.sim.close());

const sent = async () =>
  (await succeeds(web.api.get(`/vehicles/${id}/commands`))).map(({ command, params, status }) => ({
    command,
    params,
    status,
  }));
const toggle = (page: Page, name: string) => page.getByRole('switch', { name });
const settled = (page: Page, name: string, checked: boolean) =>
  page.getByRole('switch', { name, checked }).and(page.locator('[aria-busy=false]')).waitFor();

async function expectOneScreen(page: Page) {
  const [header, tabs, screen] = await Promise.all(
    ['header.mantine-AppShell-header', 'footer', '.car-screen'].map((box) => page.locator(box).boundingBox()),
  );
  expect(screen.y).toBeGreaterThanOrEqual(header.y + header.height);
  expect(screen.y + screen.height).toBeLessThanOrEqual(tabs.y);
}

test("on a phone the car is one screen, and its controls reach it in the owner's units", async () => {
  const { page, expectSound } = await web.open(`/vehicles/${id}`, { refusals: [409] });
  await page.getByRole('region', { name: 'Place' }).getByText('Our house').waitFor();
  await page.getByText('Washer fluid low').waitFor();
  await expectOneScreen(page);
  const level = page.locator('.car-level');
  expect(await level.evaluate((bar) => getComputedStyle(bar).backgroundColor)).toMatch(/^rgb\(/);
  const targets = await page.locator('.car-controls :is(button, input), .car-heading button').all();
  expect(targets).toHaveLength(8);
  for (const target of targets) {
    const { width, height } = await target.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  }

  await toggle(page, 'Charging').click();
  await page.getByRole('alert').getByText('The cable is not plugged in.').waitFor();
  await settled(page, 'Charging', false);
  await expectOneScreen(page);
  await expectSound();

  await page.getByRole('button', { name: 'Warmer' }).click({ clickCount: 3 });
  await page.getByRole('region', { name: 'Temperature' }).getByText('73 °F').last().waitFor();
  await expect.poll(async () => (await sent())[0]).toMatchObject({ command: 'set_temps' });

  const { x, y, width, height } = await page.getByRole('slider', { name: 'Charge limit' }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 22 + (width - 44) * 0.3, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await sent())[0]).toMatchObject({ command: 'set_charge_limit' });

  await toggle(page, 'Lock').click();
  await page.getByRole('dialog').getByText('Unlock Test car?').waitFor();
  expect(await sent()).toHaveLength(3);
  await press(page.getByRole('dialog'), 'Unlock');
  await settled(page, 'Lock', false);
  await expect.poll(sent).toEqual([
    { command: 'unlock', params: {}, status: 'succeeded' },
    { command: 'set_charge_limit', params: { percent: 65 }, status: 'succeeded' },
    { command: 'set_temps', params: { driver_temp: 22.8, passenger_temp: 22.8 }, status: 'succeeded' },
    { command: 'charge_start', params: {}, status: 'refused' },
  ]);

  // What the car reports later outranks what it confirmed.
  await page.getByText('Limit 65%').waitFor();
  tesla.cars[0].command('set_charge_limit', { percent: 90 });
  tesla.cars[0].command('door_lock');
  await pass(2 * SECOND);
  await page.getByText('Limit 90%').waitFor();
});

test('on a desktop a sleeping car is woken, and other commands are found, checked and worded', async () => {
  await pass(20 * MINUTE);
  expect(tesla.cars[0].state).toBe('asleep');
  const { page, expectSound } = await web.open(`/vehicles/${id}?tab=commands`, {
    screen: 'desktop',
    colorScheme: 'dark',
  });
  await page.getByText('Asleep', { exact: true }).waitFor();
  await toggle(page, 'Sentry').click();
  await page.getByText('Waking the car').waitFor();
  expect(await toggle(page, 'Sentry').getAttribute('aria-busy')).toBe('true');
  await expect
    .poll(async () => {
      const [newest] = await sent();
      if (newest.command === 'sentry_on' && tesla.cars[0].state !== 'online') await pass(5 * SECOND);
      else clock.advance(SECOND);
      return newest;
    })
    .toMatchObject({ command: 'sentry_on', status: 'succeeded' });
  await settled(page, 'Sentry', true);

  const dialog = page.getByRole('dialog');
  await page.getByRole('searchbox', { name: 'Find a command' }).fill('temperature');
  await page.getByRole('button', { name: 'Turn climate on' }).waitFor();
  await press(page, 'Set the temperature');
  await dialog.getByLabel('Temperature (°F)').fill('95');
  await press(dialog, 'Send');
  await dialog.getByText(/(89|90)[.\d]* °F/).waitFor();
  await dialog.getByLabel('Temperature (°F)').fill('68');
  await press(dialog, 'Send');
  await page.getByRole('status').getByText('Set the temperature: 68 °F.').waitFor();
  await page.getByRole('row', { name: 'Set the temperature: 68 °F Done' }).waitFor();

  await page.getByRole('tab', { name: 'Schedules' }).click();
  await press(page, 'Add a schedule');
  await dialog.getByLabel('Place').selectOption({ label: 'Where the car is now' });
  await dialog.getByLabel('From').fill('22:00');
  await press(dialog, 'Send to the car');
  await dialog.waitFor({ state: 'hidden' });
  const row = page.getByRole('row', { name: 'Charge from 22:00 Every day' });
  await row.waitFor();
  await expectSound();
  await pressAndConfirm(page, row, 'Remove');
  await page.getByText('The car has no schedules.').waitFor();
});

test('a viewer watches a drive, and has no controls', async () => {
  tesla.cars[0].startDrive({ distanceKm: 20 });
  await pass(MINUTE);
  const { page, expectSound } = await web.open(`/vehicles/${id}`, { as: 'viewer' });
  await page.getByText('Driving', { exact: true }).waitFor();
  await page.getByText('Lock Locked').waitFor();
  clock.advance(SECOND);
  await web.app.ingest(signals({ DestinationName: 'The lake' }), web.api);
  await page.getByText('Driving to The lake').waitFor();
  await pass(3 * MINUTE);
  await page.getByText(/^Near /).waitFor();
  await expect
    .poll(async () => {
      const [map, car] = await Promise.all(
        ['.car-map', '.car-map [data-kind=car]'].map((box) => page.locator(box).boundingBox()),
      );
      return Math.hypot(
        car.x + car.width / 2 - (map.x + map.width / 2),
        car.y + car.height / 2 - (map.y + map.height / 2),
      );
    })
    .toBeLessThan(20);
  await page.getByRole('tab', { name: 'Details' }).waitFor();
  expect(await page.locator('.car-controls :is(button, input), [type=search]').count()).toBe(0);
  await expectOneScreen(page);
  await expectSound();
});

test('what a car has not reported is unknown, and an update shows its progress', async () => {
  const update = { SoftwareUpdateVersion: '2026.8.1', SoftwareUpdateInstallationPercentComplete: 40 };
  const silent = await web.addCar(signals(update, '5YJ3E1EA7KF000002'));
  expect(await succeeds(web.api.get(`/vehicles/${silent}/place`))).toEqual({ geofence: null, town: null });
  const { page } = await web.open(`/vehicles/${silent}`);
  await page.getByText('Battery unknown').waitFor();
  const progress = page.getByRole('progressbar', { name: 'Software update' });
  expect(await progress.getAttribute('aria-valuenow')).toBe('40');
  expect(await page.getByRole('switch').count()).toBe(0);
  await expectOneScreen(page);
  await press(page, 'Lock Unknown');
  await expect.poll(() => page.getByRole('menuitem').allTextContents()).toEqual(['Lock', 'Unlock']);
});
