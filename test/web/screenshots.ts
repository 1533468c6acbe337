// `npm run screenshots` takes the README's pictures from the demo.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium, mapsDrawn, startDemo, visit } from './browser.js';

const PHONE = { width: 390, height: 800, hasTouch: true, deviceScaleFactor: 1.5 };

const [demo, browser] = await Promise.all([startDemo(), launchChromium()]);
try {
  const [longest] = (await demo.api.get('/drives?sort=distance_m&limit=1')).body;
  const driving = async () => (await demo.api.get('/vehicles')).body.find(({ state }) => state === 'driving');
  while (!(await driving())) await sleep(500);
  const shots = [
    { name: 'car', path: `/vehicles/${(await driving()).id}`, ...PHONE },
    { name: 'diary', path: '/diary?span=week', ...PHONE, colorScheme: 'dark' },
    { name: 'statistics', path: '/statistics', ...PHONE },
    { name: 'charging', path: '/charging', ...PHONE, colorScheme: 'dark' },
    { name: 'drive', path: `/drives/${longest.id}`, colorScheme: 'dark' },
  ] as const;
  for (const { name, path, ...options } of shots) {
    const { page } = await browser.open(demo.url, options);
    await visit(page, path);
    const hasChart = name === 'statistics' || name === 'charging';
    await (hasChart ? page.locator('.uplot, .price-hour').first().waitFor() : mapsDrawn(page));
    await page.screenshot({ path: `docs/images/${name}.png` });
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), demo.stop()]);
}
