import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { search } from '../../clients/web/src/kit/search.js';
import { van, vinOfVan } from '../support/vans.js';
import { useWebApp } from './owner.js';

const web = useWebApp();
const VANS = 40;
const SPECIAL: Record<number, Record<string, unknown>> = {
  1: { VehicleName: 'Zoë' },
  2: { BatteryLevel: 15 },
  3: { BatteryLevel: 4 },
  4: { BatteryLevel: 2, DetailedChargeState: 'DetailedChargeStateCharging', ACChargingPower: 11 },
};
const signalsOf = (n: number) => van(n, new Date().toISOString(), { BatteryLevel: 60, ...SPECIAL[n] });
const listed = (page: Page) => page.locator('[aria-label=Cars] .car-name').allTextContents();
const soon = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });
/** The map is slow to draw, and only one test is about it. */
const withoutMap = (page: Page) => page.addInitScript('HTMLCanvasElement.prototype.getContext = () => null');

it('searches a list for every word, whatever the accents, the best match first', () => {
  const items = ['Set the cabin temperature', 'Zoë', 'Temperature', 'Open the boot'].map((name) => ({
    name,
  }));
  const found = (text: string) => search(items, text, ['name']).map(({ name }) => name);
  expect(found('temperature')).toEqual(['Temperature', 'Set the cabin temperature']);
  expect(found('boot open')).toEqual(['Open the boot']);
  expect(found('ZOE')).toEqual(['Zoë']);
  expect(found(' ')).toHaveLength(4);
});

describe('Home', () => {
  it('is the page of an only car, and then a card for each of a household', async () => {
    await web.addCar(signalsOf(1));
    const { page } = await web.open('/', { prepare: withoutMap });
    expect(await page.locator('h1').textContent()).toContain('Zoë');
    await web.addCar(signalsOf(2));
    await page.reload();
    await page.getByRole('link', { name: /Van 2.*Battery at 15%, not charging/ }).waitFor();
    await page.getByRole('button', { name: 'Send a command' }).waitFor();
  });

  it('finds, sorts, pages and selects in a fleet, which it never loads whole', async () => {
    const rest = Array.from({ length: VANS - 2 }, (_, n) => n + 3);
    await web.app.ingest(rest.flatMap(signalsOf), web.api);
    for (const n of rest) {
      const id = await web.app.vehicleId(vinOfVan(n));
      await web.api.put(`/admin/vehicles/${id}/owner`, { subject: 'owner' });
      if (n <= 8) await web.api.post(`/vehicles/${id}/shares`, { subject: 'viewer', level: 'viewer' });
    }
    const asked: { path: string; input: Record<string, unknown> }[] = [];
    const { page, expectSound } = await web.open('/', {
      screen: 'desktop',
      prepare: async (page) =>
        page.on('request', (request) => {
          const { pathname, searchParams } = new URL(request.url());
          asked.push({ path: pathname, input: JSON.parse(searchParams.get('input') ?? '{}') });
        }),
    });
    await page.locator('.map-cluster, .map-pin').first().waitFor();
    await expectSound();

    await page.getByRole('button', { name: 'See all' }).click();
    await soon(() => listed(page)).toEqual(['Van 3', 'Van 2']);
    await page.getByRole('button', { name: 'Select all' }).click();
    await page.getByText('2 selected').waitFor();
    await page.getByRole('button', { name: `All ${VANS}` }).click();
    await page.getByLabel('Search cars').fill('zoe');
    await soon(() => listed(page)).toEqual(['Zoë']);
    await page.getByLabel('Select Zoë').check();
    await page.getByRole('button', { name: 'Send a command' }).click();
    const dialog = page.getByRole('dialog', { name: /3 cars/ });
    await dialog.locator('select').first().selectOption('lock');
    await dialog.getByRole('button', { name: 'Estimate the cost' }).click();
    expect(await dialog.getByText('Tesla bills').textContent()).toMatch(/^Cars: 3\..* about \$0\.\d+, of/);
    await dialog.getByRole('button', { name: 'Send' }).click();
    await dialog.getByRole('cell', { name: 'Zoë' }).waitFor();
    await page.keyboard.press('Escape');

    await page.getByLabel('Search cars').fill('van');
    await page.getByLabel('Sort').selectOption('Most driven');
    await soon(async () => (await listed(page))[0]).toBe('Van 40');
    await page.getByRole('button', { name: 'Next' }).click();
    await soon(async () => (await listed(page))[0]).toBe('Van 15');
    await page.locator('[aria-label=Cars] a').first().click();
    await page.getByRole('heading', { name: 'Van 15', level: 1 }).waitFor();
    const streams = () => asked.filter(({ path }) => path.endsWith('events.stream'));
    await soon(async () => streams().at(-1)?.input.signals_of).toEqual([
      await web.app.vehicleId(vinOfVan(15)),
    ]);
    await page.goBack();
    await soon(async () => (await listed(page))[0]).toBe('Van 15');
    expect(await page.getByLabel('Search cars').inputValue()).toBe('van');

    expect(streams()[0]?.input).toMatchObject({ signals_of: [], records_of: [] });
    const lists = asked.filter(({ path }) => path.endsWith('vehicles.list'));
    expect(lists.filter(({ input }) => !input.limit && !input.ids)).toEqual([]);
  });

  it('offers a viewer on a phone nothing to select', async () => {
    const { page, expectSound } = await web.open('/?show=low_battery', { as: 'viewer', prepare: withoutMap });
    await soon(() => listed(page)).toEqual(['Van 3', 'Van 2']);
    expect(await page.getByRole('checkbox').count()).toBe(0);
    expect(await page.getByRole('button', { name: 'Select all' }).count()).toBe(0);
    await expectSound();
    const ids = await Promise.all([2, 30].map((n) => web.app.vehicleId(vinOfVan(n))));
    const { body } = await web.app
      .as('viewer')
      .get(`/fleet/summary?with_ids=true&ids=${ids[0]}&ids=${ids[1]}`);
    expect(body.ids).toEqual([ids[0]]);
  });
});

it("searches for a car in a fleet's picker", async () => {
  const { page } = await web.open('/repair?tab=edits');
  await page.getByRole('combobox', { name: 'Vehicle' }).click();
  await page.keyboard.type('van 3');
  await soon(async () => (await page.getByRole('option').allTextContents()).slice(0, 2)).toEqual([
    'Van 3',
    'Van 30',
  ]);
  await page.getByRole('option', { name: 'Van 37' }).click();
  await page.waitForURL(new RegExp(`vehicle=${await web.app.vehicleId(vinOfVan(37))}\\b`));
  await page.reload();
  await soon(() => page.getByRole('combobox', { name: 'Vehicle' }).inputValue()).toBe('Van 37');
});
