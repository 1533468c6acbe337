import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { paletteOf, SHADES } from '../../clients/web/src/map/palette.js';
import { consumptionAlong } from '../../clients/web/src/pages/history/route-values.js';
import { HEADER, succeeds } from '../api/access/household.js';
import { newVin } from '../support/scenarios.js';
import { mapsDrawn } from './browser.js';
import { useWebApp } from './owner.js';
import { startTileHost, TOWN, townArchive } from './tiles.js';

const [LIGHT, DARK] = [paletteOf(false), paletteOf(true)];
const [SLOWEST, FASTEST] = [SHADES[0], SHADES[5]];

let host: Awaited<ReturnType<typeof startTileHost>>;
const web = useWebApp(async () => {
  host = await startTileHost();
  return { env: { MAP_OPENFREEMAP_URL: host.url } };
});
afterAll(() => host?.stop());

const vin = newVin();
let drive: string;
let token: string;

// North-east through the town: slowly on much power, then fast on little.
beforeAll(async () => {
  const say = (step: number, values: object) =>
    Object.entries(values).map(([field, value]) => {
      return { vin, field, value, ts: new Date(Date.UTC(2026, 0, 31, 12, 0, step * 20)).toISOString() };
    });
  const steps = Array.from({ length: 21 }, (_, step) =>
    say(step, {
      Gear: step < 20 ? 'D' : 'P',
      VehicleSpeed: step < 10 ? 20 : step < 20 ? 50 : 0,
      PackVoltage: 400,
      PackCurrent: step < 10 ? -30 : -20,
      Odometer: 1000 + step * 0.15,
      Location: {
        latitude: TOWN.latitude + (step - 10) * 0.0015,
        longitude: TOWN.longitude + (step - 10) * 0.002,
      },
    }),
  );
  await web.addCar([...steps.flat(), ...say(200, { Gear: 'P' })]);
  drive = `/drives/${(await web.api.get('/drives')).body[0].id}`;
  token = (await web.api.post(`${drive}/share`, {})).body.token;
});

/** Where a screenshot of the finished map has each colour: in how many pixels, and their mean x. */
async function pixels(page: Page, ...colors: string[]): Promise<{ count: number; x: number }[]> {
  await mapsDrawn(page);
  const png = (await page.locator('.map-frame').screenshot()).toString('base64');
  return page.evaluate(`(async () => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob('${png}'), (c) => c.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, image.width, image.height);
    return ${JSON.stringify(colors)}.map((color) => {
      const rgb = parseInt(color.slice(1), 16);
      let [count, sum] = [0, 0];
      for (let at = 0; at < data.length; at += 4)
        if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === rgb) [count, sum] = [count + 1, sum + ((at / 4) % image.width)];
      return { count, x: sum / count };
    });
  })()`);
}

/** Those of the colours that cover more than the legend's bar could. */
async function shown(page: Page, ...colors: string[]): Promise<string[]> {
  const found = await pixels(page, ...colors);
  return colors.filter((_, index) => found[index].count > 100);
}

const boxOf = async (locator: Locator) => (await locator.boundingBox()) ?? expect.unreachable();
const streets = (page: Page, state: string) => page.locator(`[data-streets=${state}]`).waitFor();
const offer = (page: Page) => page.getByRole('button', { name: 'Show streets' });

async function darken(page: Page): Promise<void> {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('.map-frame[data-theme=dark]').waitFor();
}

test('a viewer’s phone asks for streets only after consent, which Settings takes back', async () => {
  const { page, problems, expectSound } = await web.open(drive, { as: 'viewer' });
  expect(await shown(page, SLOWEST, FASTEST, LIGHT.highway)).toEqual([SLOWEST, FASTEST]);
  await expectSound();
  expect(host.requests).toEqual([]);

  await offer(page).click();
  await streets(page, 'shown');
  const light = [SLOWEST, FASTEST, LIGHT.highway, LIGHT.sea];
  expect(await shown(page, ...light)).toEqual(light);
  expect(await page.locator('.map-credits').innerText()).toMatch(/OpenMapTiles\s+© OpenStreetMap/);
  await darken(page);
  const dark = [SLOWEST, FASTEST, DARK.highway, DARK.sea];
  expect(await shown(page, ...dark, LIGHT.highway)).toEqual(dark);
  expect(problems.filter((problem) => !problem.startsWith(host.url))).toEqual([]);
  expect((await web.api.get('/settings')).body.map_consent).toBeUndefined();

  await page.goto('/settings');
  await page.getByRole('switch', { name: 'Show streets', checked: true }).dispatchEvent('click');
  await page.getByRole('switch', { name: 'Show streets', checked: false }).waitFor({ state: 'attached' });
  host.requests.length = 0;
  await page.goto('/roads');
  await page.getByText(/^1 drive · 4\.8 km since/).waitFor();
  await offer(page).waitFor();
  expect(await shown(page, DARK.accent, DARK.sea)).toEqual([DARK.accent]);
  expect(host.requests).toEqual([]);
});

test('the route is coloured by speed or consumption, and shares its cursor with the charts', async () => {
  await succeeds(web.api.put('/settings', { units: 'imperial' }));
  const { page, expectSound } = await web.open(drive, { screen: 'desktop' });
  const legend = page.locator('.map-legend');
  const [slow, fast] = await pixels(page, SLOWEST, FASTEST);
  expect(slow.x).toBeLessThan(fast.x);
  expect(await legend.innerText()).toMatch(/^20 mph\s+50 mph$/);

  const chart = page.getByRole('figure', { name: 'Speed', exact: true });
  const map = await boxOf(page.locator('.map-frame'));
  const start = await boxOf(page.locator('.map-pin[data-kind=start]'));
  const end = await boxOf(page.locator('.map-pin[data-kind=end]'));
  const along = (part: number, axis: 'x' | 'y') => start[axis] + 22 + (end[axis] - start[axis]) * part;
  await page.mouse.move(along(0.75, 'x'), along(0.75, 'y'));
  await chart.getByText('50 mph').waitFor();
  await page.mouse.move(map.x + 5, map.y + map.height / 2);
  await page.locator('.map-cursor').waitFor({ state: 'detached' });
  const plot = await boxOf(chart.locator('.u-over'));
  await page.mouse.move(plot.x + plot.width * 0.26, plot.y + 10);
  const cursor = await boxOf(page.locator('.map-cursor'));
  expect(Math.abs(cursor.x + 9 - along(0.25, 'x'))).toBeLessThan(5);

  await page.getByRole('radiogroup').getByText('Consumption').click();
  await legend.getByText('600 Wh/mi').waitFor();
  const [thrifty, thirsty] = await pixels(page, SLOWEST, FASTEST);
  expect(thirsty.x).toBeLessThan(thrifty.x);

  await page.getByLabel('Notes').fill('Via the lake');
  await succeeds(web.api.patch(drive, { purpose: 'business' }));
  await page.getByRole('button', { name: 'Save entry' }).click();
  await expect
    .poll(async () => (await web.api.get(drive)).body)
    .toMatchObject({ notes: 'Via the lake', purpose: 'business' });
  await expectSound();

  await page.goto('/roads');
  await mapsDrawn(page);
  await expectSound();
  await page.locator('canvas').click();
  await page.waitForURL(`**${drive}`);
});

test('a visitor can consent too, and keeps the route when tiles fail', async () => {
  const { page } = await web.open(`/shared/${token}`, { as: '' });
  host.down = true;
  onTestFinished(() => void Object.assign(host, { down: false }));
  await offer(page).click();
  await streets(page, 'failed');
  expect(await shown(page, SLOWEST, FASTEST, LIGHT.land)).toEqual([SLOWEST, FASTEST, LIGHT.land]);

  host.down = false;
  await page.getByRole('button', { name: 'Try again' }).click();
  await streets(page, 'shown');
  expect(await shown(page, LIGHT.highway)).toEqual([LIGHT.highway]);
  await page.getByRole('button', { name: 'Hide streets' }).click();
  await streets(page, 'absent');
  expect(await shown(page, LIGHT.highway)).toEqual([]);
});

test('the map follows a moving car, but not while the user looks elsewhere', async () => {
  const { page } = await web.open('/', { screen: 'desktop' });
  await mapsDrawn(page);
  const map = await boxOf(page.locator('.map-frame'));
  const car = page.locator('.map-pin[data-kind=car]');
  const offCentre = async () => Math.abs((await boxOf(car)).x + 22 - map.x - map.width / 2);
  async function moveEast(degrees: number, heading: number): Promise<void> {
    const values = { Location: { ...TOWN, longitude: TOWN.longitude + degrees }, GpsHeading: heading };
    await web.app.ingest(
      Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: new Date().toISOString() })),
      web.api,
    );
    await car.locator(`svg[style*="${heading}deg"]`).waitFor({ state: 'attached' });
  }
  await moveEast(0.05, 80);
  await expect.poll(offCentre).toBeLessThan(2);

  await page.mouse.move(map.x + 30, map.y + map.height / 2);
  await page.mouse.down();
  await page.mouse.move(map.x + 90, map.y + map.height / 2, { steps: 3 });
  await page.mouse.up();
  await moveEast(0.051, 90);
  expect(await offCentre()).toBeGreaterThan(20);
  await page.getByRole('button', { name: 'Follow', exact: true }).click();
  await expect.poll(offCentre).toBeLessThan(2);
});

test('MAP_TILE_URL needs no consent, and a map that reaches under the tabs is whole', async () => {
  Object.assign(web.app.services.config, { MAP_TILE_URL: `${host.url}/raster/{z}/{x}/{y}.png` });
  onTestFinished(() => void Object.assign(web.app.services.config, { MAP_TILE_URL: undefined }));
  const { page } = await web.open('/roads', {
    async prepare(blank) {
      await blank.setContent('<body style="background: #abcdef">');
      const body = await blank.screenshot({ clip: { x: 0, y: 0, width: 256, height: 256 } });
      await blank.route('**/raster/**', (route) => route.fulfill({ body, contentType: 'image/png' }));
    },
  });
  const { width } = await boxOf(page.locator('.map-frame'));
  await page.addStyleTag({
    content: `.map-frame { position: fixed; bottom: 0; width: ${width}px; background: #f0f }`,
  });
  expect(await shown(page, '#abcdef', LIGHT.accent, '#ff00ff')).toEqual(['#abcdef', LIGHT.accent]);
  expect(await offer(page).count()).toBe(0);
});

test('the owner’s file is served in ranges to users and visitors, and nothing leaves the server', async () => {
  const get = (path: string, headers = {}) => fetch(`${web.app.url}/api/v1${path}/map.pmtiles`, { headers });
  const viewer = { [HEADER]: 'viewer' };
  expect((await get('', viewer)).status).toBe(404);

  const folder = await mkdtemp(join(tmpdir(), 'voltrail-map-'));
  const [file, archive] = [join(folder, 'town.pmtiles'), townArchive()];
  await writeFile(file, archive);
  Object.assign(web.app.services.config, { MAP_PMTILES_FILE: file });
  onTestFinished(async () => {
    Object.assign(web.app.services.config, { MAP_PMTILES_FILE: undefined });
    await rm(folder, { recursive: true });
  });

  for (const [range, status, bytes] of [
    ['bytes=2-6', 206, archive.subarray(2, 7)],
    ['bytes=-4', 206, archive.subarray(-4)],
    ['bytes=100-99999999', 206, archive.subarray(100)],
    ['bytes=9-2', 200, archive],
  ] as const) {
    const response = await get('', { ...viewer, range });
    expect([response.status, Buffer.from(await response.arrayBuffer())]).toEqual([status, bytes]);
  }
  const beyond = await get('', { ...viewer, range: `bytes=${archive.length}-` });
  expect([beyond.status, beyond.headers.get('content-range')]).toEqual([416, `bytes */${archive.length}`]);
  expect((await get('')).status).toBe(401);
  expect((await get('/share/vts_unknown')).status).toBe(404);
  expect((await fetch(web.app.url)).headers.get('content-security-policy')).not.toContain('http');

  const { page, problems } = await web.open(`/shared/${token}`, { as: '' });
  await streets(page, 'shown');
  expect(await shown(page, SLOWEST, FASTEST, LIGHT.sea)).toEqual([SLOWEST, FASTEST, LIGHT.sea]);
  await darken(page);
  // The last is a highway in Protomaps' dark style.
  const dark = [SLOWEST, FASTEST, DARK.sea, '#474747'];
  expect(await shown(page, ...dark)).toEqual(dark);
  expect(await page.locator('.map-credits').innerText()).toContain('Protomaps');
  expect(problems).toEqual([]);
});

test('consumption is that of a stretch, stops included, and unknown where a reading is', () => {
  const readings = [
    [10, 3600],
    [0, 3600],
    [10, -1800],
    [10, null],
    [0, 0],
  ];
  const points = readings.map(([speed_mps, power_w], step) => ({
    ...TOWN,
    at: step * 50,
    speed_mps,
    power_w,
  }));
  expect(consumptionAlong(points)).toEqual([0.2, 0.2, -0.05, null, -0.05]);
});
