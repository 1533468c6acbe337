import { afterAll, expect, it } from 'vitest';
import { formatTimestamp, HOUR, toMicros } from '../../src/domain/time.js';
import { succeeds } from '../api/access/household.js';
import { ManualClock } from '../support/clock.js';
import { type PriceSources, startPriceSources } from '../support/price-sources/index.js';
import { newVin } from '../support/scenarios.js';
import { useWebApp } from './owner.js';
import { press } from './phone.js';

const NOW = '2026-03-04T14:00:00Z';
const HOME = { latitude: 52.5, longitude: 13.4 };
const at = (hour: number) => formatTimestamp(toMicros('2026-03-02T00:00:00Z') + hour * HOUR);
const clock = new ManualClock(NOW);
let sources: PriceSources;

const web = useWebApp(async () => {
  sources = await startPriceSources(clock);
  return { clock, env: sources.env };
});
afterAll(() => sources.close());

const open = (path: string) => web.open(path, { prepare: (page) => page.clock.setFixedTime(NOW) });

it('asks only for what a source needs, and draws its prices with surcharge and tax', async () => {
  sources.energyCharts.priceAt = (start) => (start % (24 * HOUR) < 6 * HOUR ? -0.05 : 0.1);
  const { page, expectSound } = await open('/prices');
  await press(page, 'Add feed');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Source').selectOption('tibber');
  await dialog.getByLabel('Access token').waitFor();
  await dialog.getByLabel('Source').selectOption('energy_charts');
  expect(await dialog.getByLabel(/Access token|Currency|Product/).count()).toBe(0);
  await dialog.getByLabel('Area').selectOption({ label: 'Germany and Luxembourg (DE-LU)' });
  await dialog.getByLabel('Surcharge').fill('0.15');
  await dialog.getByLabel('Tax (%)').fill('20');
  await press(dialog, 'Add');
  await page.getByText('€0.30 per kWh now').waitFor();
  await page.getByText(/Energy-Charts.info. CC BY 4.0/).waitFor();

  await press(page, 'Edit');
  await dialog.getByLabel('Tax (%)').fill('');
  await press(dialog, 'Save');
  await page.getByText('€0.25 per kWh now').waitFor();
  await press(page, 'Add surcharge');
  await dialog.getByLabel('Price per kWh').fill('0.3');
  await dialog.getByLabel('From', { exact: true }).fill('12:00');
  await press(dialog, 'Add');
  await page.getByText('€0.40 per kWh now').waitFor();
  await expectSound();
});

it('prices a place by a feed, says when prices are missing, and compares a tariff', async () => {
  const { api } = web;
  const vin = newVin();
  const signals = (hour: number, values: object) =>
    Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: at(hour) }));
  await web.addCar([
    ...signals(20, {
      Location: HOME,
      DetailedChargeState: 'DetailedChargeStateCharging',
      ACChargingPower: 10,
    }),
    ...signals(21, { ACChargingPower: 10 }),
    ...signals(22, { DetailedChargeState: 'DetailedChargeStateComplete', ACChargingPower: 0 }),
  ]);
  await succeeds(api.post('/geofences', { name: 'Home', ...HOME, radius: 100 }));
  const feed = (await api.post('/price-feeds', { name: 'Meter', source: 'push', currency: 'USD' })).body;
  const push = (hour: number) =>
    succeeds(
      api.put(`/price-feeds/${feed.id}/prices`, {
        prices: [{ start: at(hour), end: at(hour + 1), price_per_kwh: 0.4 }],
      }),
    );
  await push(20);

  const { page, expectSound } = await open('/places');
  await press(page, 'Edit');
  await page.getByLabel('Price of energy').selectOption({ label: 'Meter' });
  await page.getByLabel('Price of a solar kWh').fill('0.08');
  await press(page, 'Save geofence');
  await page.getByText('Prices from Meter · $0.08 per solar kWh').waitFor();

  const [charge] = (await api.get('/charging')).body;
  await page.goto(`/charges/${charge.id}`);
  await page.getByText('This charge has no cost yet').waitFor();
  await expectSound();
  await push(21);
  await page.getByRole('link', { name: 'See the feed' }).click();
  await page.getByText('How to send prices').click();
  await expectSound();

  await page.getByRole('tab', { name: 'What if' }).click();
  await page.getByLabel('Price per kWh').fill('0.3');
  await page.getByLabel('Off-peak price').fill('0.1');
  await page.getByLabel('Off-peak from').fill('21:00');
  await press(page, 'Compare');
  await page.getByRole('row', { name: /March 2026 \$8.00 \$4.00/ }).waitFor();
  await expectSound();
});
