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
  app.services.worker.addStep(async () => {
    passes++;
    throw new Error('This step always fails');
  });
  await shift('R', '09:59:55');
  await app.services.worker.drain();
  expect(passes).toBe(1);
  clock.advance(MINUTE);
  await app.services.worker.drain();
  expect(passes).toBe(2);
});
