import { expect, onTestFinished, test } from 'vitest';
import { DAY, toMicros } from '../../../src/domain/time.js';
import { enforceRetention } from '../../../src/features/history/timeline/retention.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { CommutingCar } from '../../support/year.js';

test('retention deletes old signals, and no recomputing loses the history that they made', async () => {
  const clock = new ManualClock('2025-01-21T00:00:00Z');
  const app = await startApp({ clock });
  onTestFinished(() => app.stop());
  const { vin, signals } = new CommutingCar('5YJ3E1EA7KF000001', 19);
  const versions = ['2025.1', '2025.2'].map((value, day) => ({
    vin,
    field: 'Version',
    value,
    ts: `2025-01-0${day + 2}T00:00:00Z`,
  }));
  await app.ingest([...signals, ...versions]);
  const history = async () => {
    const paths = ['/drives?limit=100', '/charging', '/software-updates?vehicle_id=1', '/vehicles/1/live'];
    return Promise.all(paths.map(async (path) => (await app.get(path)).body));
  };
  const odometerTimes = async (): Promise<number[]> =>
    (await app.get('/vehicles/1/signals/Odometer?limit=10000')).body.map(({ ts }: { ts: string }) =>
      toMicros(ts),
    );
  const [before, allTimes] = [await history(), await odometerTimes()];
  expect(before[0].length).toBeGreaterThan(18);
  await enforceRetention(app.services);
  expect(await odometerTimes()).toEqual(allTimes);

  await app.restart({ SIGNAL_RETENTION_DAYS: '5' });
  await enforceRetention(app.services);
  const kept = await odometerTimes();
  expect(kept).toEqual(allTimes.slice(0, kept.length));
  expect(kept.at(-1)).toBeLessThan(clock.now() - 5 * DAY);
  expect(kept.at(-1)).toBeGreaterThan(clock.now() - 7 * DAY);

  await app.ingest([{ vin, field: 'Gear', value: 'D', ts: '2025-01-03T03:00:00Z' }]);
  const recomputed = await app.post('/data-repair/recompute', { vehicle_id: 1, preview: false });
  expect(recomputed.body).toMatchObject({ added: [], changed: [], removed: [] });
  await app.restart({ DRIVE_MIN_DISTANCE_M: '11' });
  await app.services.worker.drain();
  expect(await history()).toEqual(before);
  const hidden = await app.request('DELETE', `/data-repair/drive/${before[0].at(-1).id}`, { reason: 'Old' });
  expect(hidden.body.code).toBe('repair_signals_expired');
});
