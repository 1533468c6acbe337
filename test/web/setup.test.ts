import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { HOUR, MINUTE, SECOND } from '../../src/domain/time.js';
import { systemClock } from '../../src/platform/clock.js';
import { SimulatedCar, startTeslaSimulator } from '../../src/simulator/index.js';
import { ManualClock } from '../support/clock.js';
import { startPebble } from '../support/pebble.js';
import { spawnVoltrail } from '../support/process.js';
import { freePort } from '../support/servers.js';
import { launchChromium, seriousFindings, visit } from './browser.js';

const VIN = '5YJ3E1EA7KF000001';
const DOMAIN = 'cars.example.com';
const PASSWORD = 'a long walk by the sea';
/** Routes, settings and JSON. The one address that the owner must paste is taken out first. */
const JARGON = /\b(GET|POST|PUT) \/|\/api\/|[A-Z]{3,}_[A-Z]{2,}|[{}]|fleet-api/;

test('from an empty folder to a streamed drive and a signed command, in the browser alone', async () => {
  expect(buildWeb()).toBeTruthy();
  // The car's hour lies in the past, so that it can pass as fast as the test likes.
  const clock = new ManualClock(systemClock.now() - HOUR);
  const car = new SimulatedCar({ vin: VIN, name: 'Red', seed: 1, now: clock.now(), routine: 'idle' });
  const [sim, pebble] = await Promise.all([
    startTeslaSimulator({ clock, cars: [car], region: 'eu' }),
    startPebble(),
  ]);
  onTestFinished(async () => void (await Promise.all([sim.close(), pebble.stop()])));
  sim.resolveDomain(DOMAIN, `https://127.0.0.1:${pebble.httpsPort}`, pebble.root);
  const streamPort = await freePort();
  const socket = (await sim.dialIn({ port: () => streamPort })).get(VIN);

  const { VENDOR_AUTH_URL, VENDOR_API_BASE_URL, FLEET_TELEMETRY_CLIENT_CA_FILE } = sim.env;
  const server = await spawnVoltrail({
    ...pebble.env,
    VENDOR_AUTH_URL,
    VENDOR_API_BASE_URL,
    FLEET_TELEMETRY_CLIENT_CA_FILE,
    FLEET_TELEMETRY_PORT: String(streamPort),
    PORT: '0',
    MQTT_PORT: '0',
  });
  onTestFinished(async () => void (await server.stop()));
  // Chromium cannot be given a CA. The simulator checks the certificate against pebble's root instead.
  const browser = await launchChromium([
    `--host-resolver-rules=MAP ${DOMAIN}:443 127.0.0.1:${pebble.httpsPort}`,
    '--ignore-certificate-errors',
    '--no-proxy-server',
  ]);
  onTestFinished(() => browser.close());
  const { page } = await browser.open(server.url, { width: 390 });
  const crashes: string[] = [];
  page.on('pageerror', ({ message }) => crashes.push(message));

  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  let shots = 0;
  async function see(text: string) {
    await page.getByText(text).first().waitFor();
    const shown = await page.locator('main').innerText();
    expect(shown.replace(`https://${DOMAIN}/api/v1/auth/callback`, '')).not.toMatch(JARGON);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.SCREENSHOTS, `setup-${++shots + 10}.png`),
        fullPage: true,
      });
  }

  await visit(page, '/setup');
  await see('Straight to Tesla');
  await button('Use my own application').click();

  await see('1 of 9 steps done');
  await page.getByLabel(/name/i).fill('alice');
  for (const field of await page.locator('input[type=password]').all()) await field.fill(PASSWORD);
  await page.locator('button[type=submit]').click();

  await see('Who provides HTTPS?');
  await page.getByRole('textbox', { name: 'Domain' }).fill(DOMAIN);
  await page.getByLabel('I agree').check();
  await button('Get a certificate').click();
  await see(`HTTPS is on for ${DOMAIN}`);
  await page.getByRole('link', { name: 'Go on at your domain' }).click();
  await page.locator('input[autocomplete^=username]').fill('alice');
  await page.locator('input[type=password]').fill(PASSWORD);
  await button('Sign in').click();

  await see(`https://${DOMAIN}/api/v1/auth/callback`);
  expect(page.url()).toBe(`https://${DOMAIN}/setup`);
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByLabel('Client ID').fill(sim.env.VENDOR_CLIENT_ID);
  await page.getByLabel('Client secret').fill('mistyped');
  await button('Check with Tesla').click();
  await see('Tesla does not accept this client ID and secret');
  await page.getByLabel('Client secret').fill(sim.env.VENDOR_CLIENT_SECRET);
  await button('Check with Tesla').click();

  await see('This small file opens them');
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    button('Download the sealing key').click(),
  ]);
  expect(Buffer.from(await readFile(await file.path(), 'utf8'), 'base64')).toHaveLength(32);

  await see('Voltrail never sees your password');
  await page.goto(`https://${DOMAIN}/api/v1/auth/callback?error=access_denied`);
  await see('You did not allow access at Tesla');
  const [callback] = await Promise.all([
    page.waitForRequest(/\/auth\/callback\?code=/),
    button('Sign in with Tesla').click(),
  ]);
  await see('Waiting for the car');
  await page.goto(callback.url());
  await see('Your Tesla account is linked already');
  expect(await page.getByRole('link', { name: 'Open in the Tesla app' }).getAttribute('href')).toBe(
    `https://tesla.com/_ak/${DOMAIN}?vin=${VIN}`,
  );
  expect(await seriousFindings(page)).toEqual([]);

  await button(/Stream live data/).click();
  await see('Not streaming yet');
  await button(/^Yes, at about \$\d/).click();
  await see('Streaming waits for pairing');
  sim.pair(VIN);
  await see('Waiting for its first signal');

  car.startDrive({ distanceKm: 5 });
  // It then stands long enough for the drive to end, and not so long that it falls asleep.
  for (let parked = 0; parked < 3 * MINUTE; parked += car.driving ? 0 : 30 * SECOND) {
    clock.advance(30 * SECOND);
    await sim.advance();
  }
  await expect.poll(() => socket.unacknowledged, { timeout: 60_000 }).toBe(0);
  await see('Everything is set up');
  const ask = (path: string) => page.evaluate(`fetch('/api/v1${path}').then((reply) => reply.json())`);
  await expect
    .poll(() => ask('/drives'), { timeout: 60_000 })
    .toMatchObject([{ distance_m: expect.closeTo(car.truth.drives[0].distanceM, -2) }]);

  await page.goto(`https://${DOMAIN}/vehicles/1`);
  await page.getByRole('switch', { name: 'Lock' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /unlock|confirm|send/i })
    .click();
  await expect
    .poll(() => ask('/vehicles/1/commands'), { timeout: 60_000 })
    .toMatchObject([{ command: 'unlock', status: 'succeeded' }]);
  expect(sim.requests.map(({ path }) => path)).toContain(`/api/1/vehicles/${VIN}/signed_command`);

  const post = (path: string, body: object) =>
    page.evaluate(
      ([url, json]) =>
        fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: json }).then(
          (reply) => reply.json(),
        ),
      [`/api/v1${path}`, JSON.stringify(body)],
    );
  await post('/settings/suspend-api', { suspended: true });
  await page.goto(`https://${DOMAIN}/setup`);
  await see('9 of 9 steps done, and suspended');
  await button('Resume calls').click();
  await button('Resume calls').waitFor({ state: 'hidden' });
  await button(/Create a Tesla application/).click();
  await see(`Tesla knows this server as ${DOMAIN}`);

  const { token } = await post('/admin/invitations', { subject: 'bob', role: 'member' });
  // Away from the app, which would notice that its user has changed.
  await page.goto(`https://${DOMAIN}/healthz`);
  await post('/auth/accept', { token, password: PASSWORD });
  await page.goto(`https://${DOMAIN}/setup`);
  await see('0 of 4 steps done');
  await button('Sign in with Tesla').click();
  await see('Everything is set up');
  await button(/Link your Tesla account/).click();
  await see('One car belongs to somebody else here');

  expect(server.output()).not.toContain(sim.env.VENDOR_CLIENT_SECRET);
  expect(crashes).toEqual([]);
}, 600_000);
