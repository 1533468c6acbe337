import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { holesIn, hourTicks, priceTicks } from '../../clients/web/src/charts/price-scale.js';
import { succeeds } from '../api/access/household.js';
import { type ChargingWorld, startChargingWorld } from '../support/planned-charging.js';
import { useWebApp } from './owner.js';
import { press, pressAndConfirm } from './phone.js';

/** A Monday, at 18:00 in Los Angeles. */
const EVENING = '2026-03-03T02:00:00Z';
/** Power is cheap from 01:00 to 05:00, and below zero from 02:00 to 03:00. */
const PRICES = [0.4, 0.4, 0.4, 0.3, 0.3, 0.3, 0.3, 0.1, -0.02, 0.1, 0.1, 0.3, 0.3, 0.4];

let world: ChargingWorld;
const web = useWebApp({ env: { ADMIN_USERS: 'owner' } }, async ({ env }) => {
  world = await startChargingWorld({ start: EVENING, env });
  return world.app;
});
afterAll(() => world.sim.close());

const open = (path: string) =>
  web.open(path, { as: 'alice', prepare: (page) => page.clock.setFixedTime(EVENING) });
const buttons = (page: Page) => page.getByRole('main').getByRole('button').allInnerTexts();

test('a newcomer makes a plan, sees its hours, overrides it and pauses it, on a phone', async () => {
  const alice = web.app.as('alice');
  const { page, expectSound } = await open('/charging');
  await page.getByRole('link', { name: 'Mark it on the map' }).waitFor();
  const geofence_id = await world.addPlace({ price_feed_id: await world.addFeed(EVENING, PRICES) });
  world.cars[0].plugIn();
  await world.settle();

  await page.reload();
  await page.getByLabel('Never under').selectOption('30');
  for (const day of ['Sat', 'Sun']) await page.getByText(day, { exact: true }).click();
  await page.getByText('Use spare solar power').click();
  await expectSound();
  await press(page, 'Start the plan');
  await page.getByText(/80% by 7:00\sAM on weekdays, never under 30%/).waitFor();
  expect(await succeeds(alice.get('/charge-plans'))).toMatchObject([
    { geofence_id, target_level: 80, ready_by: '07:00', weekdays: [1, 2, 3, 4, 5], min_level: 30, solar: true },
  ]);

  await succeeds(alice.put(`/geofences/${geofence_id}/solar`, { export_power_w: -1200 }));
  await world.settle();
  await page.reload();
  await page.getByText('1.2 kW from the grid').waitFor();
  const chart = (await page.locator('figcaption').innerText()).replace(/\s/g, ' ');
  expect(chart).toContain('The lowest price is -$0.02 per kWh, from Tue 2:00 AM to Tue 3:00 AM.');
  expect(chart).toMatch(/Charging from Tue [12]:\d\d AM to Tue [34]:\d\d AM. Ready by Tue 7:00 AM.$/);
  await expectSound();

  await press(page, 'Charge now');
  await press(page, 'Back to the plan');
  await page.getByRole('button', { name: 'Charge now' }).waitFor();
  await press(page, 'Pause');
  await page.getByText('Paused', { exact: true }).waitFor();
  await press(page, 'Resume');
  await page.getByRole('link', { name: 'Home' }).click();
  await page.getByRole('link', { name: /Planned charging: 80% by 7:00\sAM on weekdays/ }).click();
  await page.getByRole('button', { name: 'Charge now' }).waitFor();
  await pressAndConfirm(page, page, 'Delete');
  await page.getByRole('button', { name: 'Start the plan' }).waitFor();
  expect(await succeeds(alice.get('/charge-plans'))).toEqual([]);
});
