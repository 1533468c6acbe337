import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { type Provider, startProvider } from '../support/ai-providers.js';
import { record, writeTessie } from '../support/loggers/index.js';
import { launchChromium, seriousFindings, startDemo, visit } from './browser.js';
import { cutOff } from './phone.js';

let demo: Awaited<ReturnType<typeof startDemo>>;
let browser: Awaited<ReturnType<typeof launchChromium>>;
let provider: Provider;
let driving: { id: number; vin: string };
let parked: { id: number; vin: string; display_name: string };

const MARKUP = '<img src=x onerror=alert(1)>';

beforeAll(async () => {
  provider = await startProvider('openai-compatible');
  [demo, browser] = await Promise.all([
    startDemo({ ...provider.env, AI_FEATURES: 'chat' }),
    launchChromium(),
  ]);
  const cars = async () => (await demo.api.get('/vehicles')).body;
  const isDriving = ({ state }: { state: string }) => state === 'driving';
  const all = await vi.waitUntil(
    async () => {
      const found = await cars();
      return found.some(isDriving) && found;
    },
    { timeout: 60_000, interval: 200 },
  );
  driving = all.find(isDriving);
  parked = all.findLast(({ id }: { id: number }) => id !== driving.id);
}, 400_000);
afterAll(() => Promise.all([browser?.close(), demo?.stop(), provider?.stop()]));

async function open(path: string, options = {}) {
  const { page, problems } = await browser.open(demo.url, options);
  page.setDefaultTimeout(45_000);
  onTestFinished(() => page.close());
  await visit(page, path);
  const expectSound = async () => {
    expect(await seriousFindings(page)).toEqual([]);
    expect(problems).toEqual([]);
  };
  return { page, expectSound };
}

async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name, exact: true }).click(),
  ]);
  return readFile(await file.path(), 'utf8');
}

test('the first page needs under 300 KB of compressed script', async () => {
  const { page } = await open('/');
  const loaded: string[] = await page.evaluate(
    "performance.getEntriesByType('resource').map(({ name }) => name)",
  );
  // The map follows once the page is shown.
  const scripts = loaded.filter((url) => url.endsWith('.js') && !/MapCanvas|maplibre/.test(url));
  let bytes = 0;
  for (const path of scripts) bytes += gzipSync(await (await fetch(path)).arrayBuffer()).length;
  console.info(`The first page has ${bytes} bytes of compressed script.`);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(300_000);
});

test('set-up checks each step, and its actions move it on', async () => {
  // The simulated vendor holds the key that this replaces.
  await demo.api.post('/devtools/generate-keypair', { overwrite: true });
  const { page, expectSound } = await open('/setup');
  await page.getByRole('button', { name: 'Tell Tesla' }).click();
  await page.getByText('Everything is set up').waitFor();
  await expectSound();
});

test('a drive opens from thinned data', async () => {
  const { page, expectSound } = await open('/drives', { width: 390 });
  await expectSound();
  const thinned = page.waitForRequest((request) =>
    /drives\.positions.*points/.test(request.url() + request.postData()),
  );
  await page.locator('table a[href^="/drives/"]').nth(2).click();
  await thinned;
  await page.locator('.uplot').first().waitFor();
  await expectSound();
});

test("a command's form speaks the owner's units when it is saved in a rule", async () => {
  await demo.api.put('/settings', { units: 'imperial' });
  onTestFinished(async () => {
    await demo.api.put('/settings', { units: 'metric' });
  });
  const { page, expectSound } = await open('/alerts?tab=rules', { width: 390 });
  const params = { driver_temp: 20 };
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'New rule' }).click();
  await dialog.getByLabel('Name').fill('Cool down');
  await dialog.getByLabel('Type').selectOption('cabin_hot');
  await dialog.getByText('104 °F if empty').waitFor();
  await dialog.getByLabel('Vehicle').selectOption({ label: parked.display_name });
  await dialog.getByLabel('Also act on the car').check();
  await dialog.getByLabel('Command').selectOption('set_temps');
  await dialog.getByLabel('Temperature (°F)').fill('68');
  await dialog.locator('button[type=submit]').click();
  await dialog.waitFor({ state: 'hidden' });
  const rules = (await demo.api.get('/alerts/rules')).body;
  expect(rules.find(({ name }) => name === 'Cool down').command).toEqual({ command: 'set_temps', params });
  await expectSound();
});

test('a list keeps its page in the address, and starts over with another filter or tab', async () => {
  const { page } = await open('/drives');
  const links = page.locator('table a[href^="/drives/"]');
  const query = () => new URL(page.url()).search;
  await expect.poll(() => links.count()).toBe(50);
  await page.getByRole('button', { name: 'Next' }).click();
  const [next] = (await demo.api.get('/drives?offset=50&limit=1')).body;
  await page.locator(`table a[href="/drives/${next.id}"]`).waitFor();
  expect(query()).toBe('?page=1');
  await page.getByRole('tab', { name: 'Gaps' }).click();
  await expect.poll(query).toBe('?tab=gaps');

  await visit(page, '/logbook?page=1');
  await page.getByText('Page 2').waitFor();
  await page.getByLabel('Period').selectOption('365');
  await expect.poll(query).toBe('?period=365');
});

test('without the event stream the page says so and polls, until the stream is back', async () => {
  const { page } = await open('/settings');
  const stream = /\/events(\?|$)|events\.stream/;
  await page.route(stream, (route) => route.abort());
  await visit(page, '/drives');
  await page.getByText('Not live: polling').waitFor();
  await page.waitForRequest(/drives\.list/);
  await page.unroute(stream);
  await page.getByRole('status').getByText('Live', { exact: true }).waitFor();
});

test('a TeslaFi file and a Tessie zip are uploaded and reconciled', async () => {
  const { page, expectSound } = await open('/import', { width: 390, colorScheme: 'dark' });
  // Ten minutes at 30 mph: five miles.
  const rows = Array.from({ length: 13 }, (_, minute) => {
    const gone = Math.min(Math.max(minute - 1, 0), 10);
    const motion = minute === 0 || minute > 10 ? 'P,0' : 'D,30';
    const drive = minute === 0 || minute > 11 ? 0 : 1;
    const date = `2023-03-14 09:${10 + minute}:00`;
    const place = `${48 + gone * 0.007},11.5`;
    return `${minute + 1},${date},5YJ3E1EA7KF000316,Old car,online,${motion},${1000 + gone / 2},${place},70,${drive}`;
  });
  const header =
    'data_id,Date,vin,display_name,state,shift_state,speed,odometer,latitude,longitude,battery_level,driveNumber';
  const buffer = Buffer.from(`${[header, ...rows].join('\n')}\n`);
  const zone = page.getByLabel('Time zone').first();
  expect(await zone.inputValue()).toBe('');
  async function importIn(name: string) {
    await page.locator('input[type=file]').setInputFiles({ name: 'march.csv', mimeType: 'text/csv', buffer });
    await zone.selectOption(name);
    await page.getByRole('button', { name: 'Import files' }).click();
  }
  await importIn('Europe/London');
  const figures = page.getByRole('table', { name: /Reconciliation/ }).getByRole('row');
  await figures.first().waitFor();
  await importIn('Europe/Berlin');
  await page.getByRole('button', { name: 'Replace earlier import' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Replace earlier import' }).click();
  await page.getByText('undone', { exact: true }).waitFor();
  await figures.first().waitFor();
  const cells = (name: RegExp) => figures.filter({ hasText: name }).getByRole('cell').allInnerTexts();
  expect(await cells(/Drives/)).toEqual(['Drives', '1', '1']);
  expect(await cells(/Distance/)).toEqual(['Distance', '8 km', '8 km']);

  // Only the name of Tessie's zip tells the car.
  const recording = record(1);
  const { zip, zipName } = writeTessie(recording);
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: zipName, mimeType: 'application/zip', buffer: zip });
  await page.getByRole('button', { name: 'Import files' }).click();
  const tessie = page.getByRole('table', { name: `Reconciliation of ${recording.vin}` }).getByRole('row');
  const ours = (name: RegExp) => tessie.filter({ hasText: name }).getByRole('cell').last().innerText();
  expect(await ours(/Drives/)).toBe(String(recording.truth.drives.length));
  expect(await ours(/Charges/)).toBe(String(recording.truth.charges.length));
  await page.getByText(/ · Tessie · /).waitFor();
  expect(await cutOff(page)).toEqual([]);
  await expectSound();
});

test('Helix answers in plain text and links to the record, and what is off leaves no trace', async () => {
  const [drive] = (await demo.api.get(`/drives?vehicle_id=${parked.id}&limit=1`)).body;
  const answer = `A short one. ${MARKUP}`;
  provider.script({ calls: [{ name: 'drives_get', args: { drive_id: drive.id } }] }, { text: answer });
  const { page, expectSound } = await open('/helix');
  await page.getByLabel('Your question').fill('How was my last drive?');
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  await page.getByText(answer).waitFor();
  await page.getByRole('button', { name: 'Ask', exact: true }).waitFor();
  expect(await page.locator('img[src=x]').count()).toBe(0);
  await expectSound();
  await page.getByRole('link', { name: `Drive ${drive.id}`, exact: true }).click();
  await page.getByText('Logbook entry').waitFor();
  expect(await page.getByRole('button', { name: 'Summarise' }).count()).toBe(0);
});

test('an export is made and downloaded', async () => {
  const { page, expectSound } = await open('/export');
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const [header, ...drives] = (await download(page, 'Download')).trim().split('\n');
  expect(header).toContain('started_at');
  expect(drives.length).toBeGreaterThan(5);
  await expectSound();
});

test('a backup is made and verified', async () => {
  const { page, expectSound } = await open('/backups');
  await page.getByRole('button', { name: 'Back up now' }).click();
  await page.getByRole('button', { name: 'Verify' }).click();
  await page.getByText('The backup is intact').waitFor();
  await expectSound();
});

test('a drive gives its GPX file, is hidden, and comes back on undo', async () => {
  const drives = async (): Promise<{ id: number; started_at: string }[]> =>
    (await demo.api.get(`/drives?vehicle_id=${parked.id}&limit=5`)).body;
  const starts = async () => (await drives()).map(({ started_at }) => started_at);
  const drive = (await drives())[2];
  const { page, expectSound } = await open(`/drives/${drive?.id}`);
  const dialog = page.getByRole('dialog');
  expect(await download(page, 'GPX')).toContain('<trkpt');

  await page.getByRole('button', { name: 'Hide', exact: true }).click();
  await dialog.getByLabel('Reason').fill(MARKUP);
  await dialog.getByRole('button', { name: 'Hide the drive' }).click();
  await page.waitForURL('**/drives');
  expect(await starts()).not.toContain(drive?.started_at);

  await page.getByRole('link', { name: 'Repair' }).click();
  await page.getByRole('tab', { name: 'Edits' }).click();
  await page.getByRole('row').filter({ hasText: MARKUP }).getByRole('button', { name: 'Undo' }).click();
  await dialog.getByRole('button', { name: /undo|confirm/i }).click();
  await page.getByText('Edit undone').waitFor();
  expect(await starts()).toContain(drive?.started_at);
  await dialog.waitFor({ state: 'hidden' });
  await expectSound();
});
