import { pino } from 'pino';
import { expect, test } from 'vitest';
import { Bus, resync } from '../../../src/platform/bus/index.js';
import { LiveState } from '../../../src/signals/live/live-state.js';
import { ManualClock } from '../../support/clock.js';

test('a resync that comes during a read of the log brings another read', async () => {
  const bus = new Bus(pino({ level: 'silent' }));
  let stored = { vehicleId: 1, field: 'Soc', value: 50, ts: 1 };
  const log = { latest: async () => [stored] };
  const live = new LiveState({ bus, clock: new ManualClock(10) }, log as never);

  const reading = live.of(1);
  // Another replica stores this, and its message is lost.
  stored = { ...stored, value: 49, ts: 2 };
  bus.publish(resync);
  await reading;
  expect((await live.of(1)).get('Soc')?.value).toBe(49);
});
