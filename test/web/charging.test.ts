import { afterAll, expect, test } from 'vitest';
import { holesIn, hourTicks, priceTicks } from '../../clients/web/src/charts/price-scale.js';
import { MINUTE } from '../../src/domain/time.js';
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

async function giveAliceRole(role: string) {
  const { id } = await succeeds(web.app.as('alice').get('/me'));
  await succeeds(web.api.put(`/admin/users/${id}`, { role }));
}

test('a newcomer makes a plan, sees its hours, overrides it and pauses it, on a phone', async () => {
  const alice = web.app.as('alice');
  const { page, expectSound } = await web.open('/charging', {
    as: 'alice',
    prepare: (tab) => tab.clock.setFixedTime(EVENING),
  });
  await page.getByRole('link', { name: 'Mark it on the map' }).waitFor();
  const geofence_id = await world.addPlace({ price_feed_id: await world.addFeed(EVENING, PRICES) });
  world.cars[0].plugIn();
  await world.runFor(MINUTE);

  await page.reload();
  await page.getByLabel('Never under').selectOption('30');
  for (const day of ['Sat', 'Sun']) await page.getByText(day, { exact: true }).click();
  await page.getByLabel('Use spare solar power').check();
  await expectSound();
  await press(page, 'Start the plan');
  await page.getByText(/80% by 7:00\sAM on weekdays, never under 30%/).waitFor();
  expect(await succeeds(alice.get('/charge-plans'))).toMatchObject([
    {
      geofence_id,
      target_level: 80,
      ready_by: '07:00',
      weekdays: [1, 2, 3, 4, 5],
      min_level: 30,
      solar: true,
    },
  ]);

  await succeeds(alice.put(`/geofences/${geofence_id}/solar`, { export_power_w: -1200 }));
  await world.settle();
  await page.reload();
  await page.getByText('1.2 kW from the grid').waitFor();
  expect(await page.locator('.charging-summary').innerText()).toMatch(/to reach 80% by 7:00\sAM/);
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
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  await page.goto('/');
  await page.getByRole('link', { name: /Planned charging: 80% by 7:00\sAM on weekdays/ }).click();
  await page.getByRole('button', { name: 'Charge now' }).waitFor();

  await giveAliceRole('viewer');
  await page.reload();
  await page.getByText('Battery 70%').waitFor();
  expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual([]);
  await giveAliceRole('member');
  await page.reload();
  await pressAndConfirm(page, page, 'Delete');
  await page.getByRole('button', { name: 'Start the plan' }).waitFor();
  expect(await succeeds(alice.get('/charge-plans'))).toEqual([]);
});

test('the price axis takes in zero and negative prices, and has a height when all is free', () => {
  expect(priceTicks([12, 31])).toEqual([0, 10, 20, 30, 40]);
  expect(priceTicks([-3, 14])).toEqual([-5, 0, 5, 10, 15]);
  expect(priceTicks([0, 0])).toEqual([0, 0.5]);
});

test('the time axis follows the zone’s clocks, through a change and half an hour off', () => {
  const ticks = (from: string, to: string, zone: string) =>
    hourTicks({ from: Date.parse(from), to: Date.parse(to) }, zone, 4).map(({ at }) =>
      new Date(at).toISOString().slice(11, 16),
    );
  expect(ticks('2026-03-28T22:10Z', '2026-03-29T08:00Z', 'Europe/Berlin')).toEqual([
    '23:00',
    '01:00',
    '04:00',
    '07:00',
  ]);
  expect(ticks('2026-03-01T00:00Z', '2026-03-01T02:00Z', 'Asia/Kolkata')).toEqual(['00:30', '01:30']);
});

test('a time without a price is a hole, at either end too', () => {
  const steps = [1, 2, 5].map((from) => ({ from, to: from + 1 }));
  expect(holesIn(steps, { from: 0, to: 8 })).toEqual([
    { from: 0, to: 1 },
    { from: 3, to: 5 },
    { from: 6, to: 8 },
  ]);
});
