import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { succeeds } from '../api/access/household.js';
import { startPushService } from '../support/push.js';
import { seriousFindings } from './browser.js';
import { useWebApp } from './owner.js';
import { press } from './phone.js';

const web = useWebApp();

const controlled = (page: Page) => page.waitForFunction('navigator.serviceWorker.controller');

test("a viewer's phone has tabs at its foot, and More opens the other pages", async () => {
  const { page, expectSound } = await web.open('/alerts?tab=channels', { as: 'viewer' });
  const tabs = page.getByRole('navigation', { name: 'Main pages' });
  expect(await tabs.locator('[aria-current]').textContent()).toBe('Alerts');
  for (const tab of await tabs.locator('a, button').all())
    expect((await tab.boundingBox())?.height).toBeGreaterThanOrEqual(44);
  expect(await page.getByRole('button', { name: 'Notify me here' }).count()).toBe(0);
  expect(await page.getByRole('link', { name: 'Settings' }).count()).toBe(0);
  await press(tabs, 'More');
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('heading', { name: 'Settings', level: 1 }).waitFor();
  await expectSound();
});

test('a browser becomes a channel, shows what is pushed, and is switched off once it has left', async () => {
  const service = await startPushService();
  onTestFinished(service.close);
  const { page, expectSound } = await web.open('/alerts?tab=channels', {
    screen: 'desktop',
    serviceWorkers: 'allow',
    permissions: ['notifications'],
    // Chromium would subscribe at Google.
    prepare: (page) =>
      page.addInitScript(`let held = null;
        PushManager.prototype.getSubscription = async () => held;
        PushManager.prototype.subscribe = async () => (held = { toJSON: () => (${JSON.stringify(service.subscription)}) });`),
  });
  await controlled(page);
  await press(page, 'Notify me here');
  await page.getByText('They are on').waitFor();
  await expectSound();

  const [channel] = await succeeds(web.api.get('/notifications'));
  expect(JSON.stringify(channel)).not.toContain(service.subscription.endpoint);
  const sendTest = () => succeeds(web.api.post(`/notifications/${channel.id}/test`));
  expect(await sendTest()).toMatchObject({ success: true });
  const [{ sender, message }] = service.received;
  expect(sender.key).toBe(channel.config.vapid_public_key);

  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devtools.on(
      'ServiceWorker.workerRegistrationUpdated',
      ({ registrations: [one] }) => one && resolve(one.registrationId),
    ),
  );
  await devtools.send('ServiceWorker.enable');
  const push = { origin: web.app.url, registrationId: await registered, data: JSON.stringify(message) };
  const shown = `navigator.serviceWorker.ready.then((worker) => worker.getNotifications())
    .then((all) => all.map(({ title, data }) => [title, data]))`;
  // Chromium forgets a notification that it is asked about while it is still showing it. A repeat replaces it.
  await expect
    .poll(
      async () => {
        const seen = await page.evaluate(shown);
        await devtools.send('ServiceWorker.deliverPushMessage', push);
        return seen;
      },
      { interval: 500 },
    )
    .toEqual([['Voltrail test', '/alerts']]);

  service.state.gone = true;
  expect(await sendTest()).toMatchObject({
    success: false,
    message: expect.stringContaining('Turn them on again'),
  });
  expect(await succeeds(web.api.get(`/notifications/${channel.id}`))).toMatchObject({ enabled: false });
});

test('the app can be installed, and opens without its server to say so', async () => {
  const { page } = await web.open('/settings', { serviceWorkers: 'allow' });
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  for (const { src } of JSON.parse(data ?? '').icons)
    expect((await fetch(web.app.url + src)).headers.get('content-type')).toBe('image/png');
  await controlled(page);
  await web.app.restart({}, async () => {
    await page.goto('/diary');
    await page.getByText('Voltrail cannot be reached').waitFor();
    await page.getByRole('navigation', { name: 'Main pages' }).waitFor();
    expect(await seriousFindings(page)).toEqual([]);
  });
});
