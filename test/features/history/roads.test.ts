import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';

/** Ten steps east and ten north, on a day of January. */
function corner(vin: string, day: number, latitude: number, longitude: number) {
  return Array.from({ length: 21 }, (_, step) =>
    Object.entries({
      Gear: step < 20 ? 'D' : 'P',
      VehicleSpeed: step < 20 ? 30 : 0,
      Odometer: 1000 + day * 2 + step / 10,
      Location: {
        longitude: longitude + Math.min(step, 10) / 1000,
        latitude: latitude + Math.max(0, step - 10) / 1000,
      },
    }).map(([field, value]) => {
      return { vin, field, value, ts: new Date(Date.UTC(2026, 0, day, 12, 0, step * 10)).toISOString() };
    }),
  ).flat();
}

test('each drive gives its own corners, page by page and in its period', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const [one, other] = [newVin(), newVin()];
  await app.ingest([...corner(one, 2, 48, 11), ...corner(one, 3, 48.01, 11.01), ...corner(other, 4, 50, 8)]);
  const lines = async (query: string) =>
    (await app.get(`/roads?${query}`)).body.map(({ coordinates }) => coordinates.join(' '));
  const all = [
    '8,50 8.01,50 8.01,50.01',
    '11.01,48.01 11.02,48.01 11.02,48.02',
    '11,48 11.01,48 11.01,48.01',
  ];

  expect(await lines('')).toEqual(all);
  expect(await lines('limit=2&offset=1')).toEqual(all.slice(1));
  expect(await lines(`vehicle_id=${await app.vehicleId(other)}`)).toEqual([all[0]]);
  expect(await lines('start_date=2026-01-03&end_date=2026-01-03')).toEqual([all[1]]);
});
