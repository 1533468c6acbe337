import { expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../../src/domain/time.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const vin = '5YJ3E1EA7KF000001';

test('a clock set back stalls no vehicle, while a failed pass still rests for a minute', async () => {
  const clock = new ManualClock('2026-03-02T12:00:00Z');
  const app = await startApp({ clock });
  onTestFinished(() => app.stop());
  const shift = (value: string, time: string) =>
    app.ingest([{ vin, field: 'Gear', value, ts: `2026-03-02T${time}Z` }]);
  const state = async () => (await app.get('/vehicles')).body[0].state;

  await shift('P', '09:59:00');
  clock.advance(-2 * HOUR);
  await shift('D', '09:59:50');
  expect(await state()).toBe('driving');

  let passes = 0;
  app.services.worker.addStep({
    compute: async () => {
      passes++;
      throw new Error('This step always fails');
    },
  });
  await shift('R', '09:59:55');
  await app.services.worker.drain();
  expect(passes).toBe(1);
  clock.advance(MINUTE);
  await app.services.worker.drain();
  expect(passes).toBe(2);
});

test('a long pass holds up no other vehicle, and no vehicle has two passes at once', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const send = (vins: string[]) =>
    app.post('/telemetry/ingest', {
      signals: vins.map((vin) => ({ vin, field: 'Gear', value: 'D', ts: new Date().toISOString() })),
    });
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  onTestFinished(release);
  const passes: number[] = [];
  app.services.worker.addStep({
    compute: async (batch) => {
      passes.push(...batch.map(({ vehicleId }) => vehicleId));
      if (batch.some(({ vehicleId }) => vehicleId === 1)) await released;
      return [];
    },
  });
  await send([vin]);
  await expect.poll(() => passes).toEqual([1]);
  await send([vin, ...Array.from({ length: 25 }, (_, index) => `5YJ3E1EA7KF0001${10 + index}`)]);
  await expect.poll(() => new Set(passes).size).toBe(26);
  expect(passes.filter((id) => id === 1)).toHaveLength(1);
  release();
  await app.services.worker.drain();
  expect(passes.filter((id) => id === 1)).toHaveLength(2);
});
