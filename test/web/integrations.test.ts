import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { startApp, type TestApp } from '../support/app.js';
import { launchChromium, visit } from './browser.js';
import { openPhone, press } from './phone.js';

let app: TestApp;
let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  const env = { HOME_ASSISTANT_ENABLED: 'true', MQTT_USERNAME: 'house', MQTT_PASSWORD: 'hunter2' };
  [app, browser] = await Promise.all([startApp({ env }), launchChromium()]);
});
afterAll(() => Promise.all([browser?.close(), app?.stop()]));

test("an owner connects a phone app, lets Home Assistant command, and keeps a car's id", async () => {
  await app.ingest([{ vin: '5YJ3E1EA7KF000001', field: 'Soc', value: 50, ts: '2025-01-01T00:00:00Z' }]);
  const { page, expectSound } = await openPhone(browser, app.url);
  await visit(page, '/settings?tab=integrations');
  const apps = page.getByRole('switch', { name: 'Let phone apps connect' });
  expect(await apps.isDisabled()).toBe(true);
  await expectSound();
  await page.getByLabel('Name').fill('alice');
  await page.getByLabel(/^(New )?password/i).fill('a long walk by the river');
  await press(page, 'Turn on sign-in');
  await apps.click();
  await page.getByText(`${app.url}/teslamate`).waitFor();
  await press(page, 'Make a key');
  const key = await page.getByRole('alert').locator('pre').innerText();
  const read = async (path: string) =>
    (await fetch(`${app.url}/api/v1${path}`, { headers: { authorization: `Bearer ${key}` } })).json();
  expect(await read('/integrations/teslamate-api')).toMatchObject({ enabled: true, needs_sign_in: false });

  const { consent } = await read('/integrations/home-assistant');
  await page.getByText(consent.controls).waitFor();
  await page.getByRole('switch', { name: 'Let it command cars' }).click();
  await page.getByText(consent.unlocking).waitFor();
  await press(page, 'Save');
  await page.getByText('It commands as alice, and cannot unlock.').waitFor();
  await page.getByRole('switch', { name: 'Also let it unlock' }).click();
  await press(page, 'Save');
  await page.getByText('It commands as alice, and can unlock.').waitFor();

  await press(page, 'Type an id');
  await page.getByLabel('Its id in TeslaMate').fill('7');
  await press(page, 'Keep it');
  await page.getByText('Kept from TeslaMate').waitFor();
  expect(await read('/integrations/teslamate-ids')).toMatchObject([{ keep: true, topic_id: 7 }]);
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await expectSound();
  await press(page, "Use Voltrail's");
  await page.getByText("Voltrail's own").waitFor();
});
