import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SECOND } from '../../../../src/domain/time.js';
import { Pacer } from '../../../../src/features/integrations/home-assistant/controls/pacer.js';
import { ManualClock } from '../../../support/clock.js';

/** Each send takes `busy` seconds. */
function paced(busy = 0) {
  const clock = new ManualClock('2026-03-02T06:00:00Z');
  const start = clock.now();
  const events: string[] = [];
  const note = (what: string) => void events.push(`${what} at ${(clock.now() - start) / SECOND}`);
  const pacer = new Pacer<{ knob: string; slider: boolean; value: unknown }>(clock, {
    send: ({ knob, value }) => {
      note(`${knob} ${value}`);
      return clock.sleep(busy * SECOND);
    },
    expired: ({ knob }) => note(`${knob} expired`),
    rested: () => note('rested'),
  });
  return {
    pacer,
    events,
    set: (knob: string, value: unknown) => pacer.add({ knob, value, slider: typeof value === 'number' }),
    async wait(seconds: number) {
      await nextTurn();
      for (let passed = 0; passed < seconds; passed++) {
        clock.advance(SECOND);
        await nextTurn();
      }
    },
  };
}

test('a dragged slider sends only where it was let go', async () => {
  const { set, wait, events } = paced();
  for (const percent of [60, 65, 70, 75]) {
    set('limit', percent);
    await wait(1);
  }
  await wait(30);
  expect(events).toEqual(['limit 75 at 5', 'rested at 7']);
});

test.each([1, 3])(
  'a value that changes every %i s is sent every ten seconds at most, and ends right',
  async (pause) => {
    const { set, wait, events } = paced();
    for (let step = 1; step <= 60 / pause; step++) {
      set('amps', step);
      await wait(pause);
    }
    await wait(20);
    const sent = events.filter((event) => event.startsWith('amps'));
    expect(sent.length).toBeGreaterThanOrEqual(6);
    expect(sent.length).toBeLessThanOrEqual(7);
    expect(sent.at(-1)).toContain(`amps ${60 / pause} `);
  },
);

test('a switch goes at once, after the slider that was set before it', async () => {
  const { set, wait, events } = paced();
  set('limit', 90);
  set('charging', 'ON');
  await wait(0);
  expect(events).toEqual(['limit 90 at 0', 'charging ON at 0']);
});

test('while the car is busy, only the last position of a switch waits', async () => {
  const { set, wait, events } = paced(5);
  for (const position of ['ON', 'OFF', 'ON', 'OFF']) set('sentry', position);
  await wait(20);
  expect(events).toEqual(['sentry ON at 0', 'sentry OFF at 5', 'rested at 12']);
});

test('what has waited over a minute is not sent', async () => {
  const { set, wait, events } = paced(61);
  set('climate', 'ON');
  set('lock', 'UNLOCK');
  await wait(61);
  expect(events).toEqual(['climate ON at 0', 'lock expired at 61']);
});

test('what was cleared is not sent', async () => {
  const { pacer, set, wait, events } = paced();
  set('limit', 90);
  pacer.clear();
  await wait(20);
  expect(events).toEqual(['rested at 2']);
});
