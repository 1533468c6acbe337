// `npm run screenshots` takes the README's pictures from the demo.
import { launchChromium, mapsDrawn, startDemo, visit } from './browser.js';

const [demo, browser] = await Promise.all([startDemo(), launchChromium()]);
try {
  const drives: { id: number; distance_m: number }[] = (await demo.api.get('/drives?limit=200')).body;
  const longest = drives.reduce((best, drive) => (drive.distance_m > best.distance_m ? drive : best));
  const shots = [
    { name: 'overview', path: '/', colorScheme: 'light' },
    { name: 'drive', path: `/drives/${longest.id}`, colorScheme: 'dark' },
  ] as const;
  for (const { name, path, colorScheme } of shots) {
    const { page } = await browser.open(demo.url, { colorScheme });
    await visit(page, path);
    await mapsDrawn(page);
    await page.screenshot({ path: `docs/images/${name}.png` });
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), demo.stop()]);
}
