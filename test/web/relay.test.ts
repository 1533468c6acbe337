import { expect, onTestFinished, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { startRelayedApp } from '../features/connection/relay/relayed-app.js';
import { launchChromium, seriousFindings, visit } from './browser.js';

test("a relay's token finishes the set-up", async () => {
  expect(buildWeb()).toBeTruthy();
  const [{ app, sim, stop }, browser] = await Promise.all([startRelayedApp(), launchChromium()]);
  onTestFinished(() => browser.close().then(stop));
  const { page, problems } = await browser.open(app.url);
  await visit(page, '/setup');

  await page.getByRole('button', { name: 'Use a relay' }).click();
  await page.getByRole('button', { name: 'Enter a token' }).click();
  await page.getByLabel('Service').selectOption('teslemetry');
  await page.getByLabel('Access token').fill(sim.teslemetry.issueToken());
  await page.getByRole('button', { name: 'Link account' }).click();
  await page.getByText('Linked through Teslemetry. Live data is connected.').waitFor();
  await page.getByText('Waiting for its first signal').waitFor();
  await page.getByText('2 of 3 steps done').waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  await page.getByRole('button', { name: "Enter the relay's token" }).click();
  await page.getByRole('button', { name: 'Disconnect' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Disconnect' }).click();
  await page.getByRole('button', { name: 'Enter a token' }).waitFor();
  expect(problems).toEqual([]);
}, 400_000);
