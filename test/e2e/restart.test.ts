import { expect, test } from 'vitest';
import type { Outcome } from '../support/process.js';
import { eventually, valuesOf } from './support/api.js';
import { useInstall } from './support/install.js';
import { COUNTER, publish, range, reading, VIN } from './support/stream.js';

const TOTAL = 4000;

test.for([
  { signal: 'SIGKILL', code: null },
  { signal: 'SIGTERM', code: 0 },
] as const)('$signal in mid-stream leaves every acknowledged signal, once', async ({ signal, code }) => {
  const install = await useInstall();
  const first = await install.serve();
  const acknowledged = [0];
  await publish(first.mqttUrl, install.topicBase, [reading(0)]);
  await eventually(async () => expect(await valuesOf(first.url, VIN, COUNTER)).toEqual([0]));

  let ended: Promise<Outcome> | undefined;
  await publish(first.mqttUrl, install.topicBase, range(1, TOTAL).map(reading), ({ value }) => {
    if (acknowledged.push(value) === TOTAL / 2) ended = first.stop(signal);
  });
  expect((await ended)?.code, first.output()).toBe(code);

  const second = await install.serve();
  await eventually(async () => {
    const values = await valuesOf(second.url, VIN, COUNTER);
    const stored = new Set(values);
    expect(acknowledged.filter((value) => !stored.has(value))).toEqual([]);
    expect(values).toHaveLength(stored.size);
  });

  // A publisher that is unsure sends again. The extra reading shows when the repeats are through.
  await publish(second.mqttUrl, install.topicBase, range(0, TOTAL + 1).map(reading));
  await eventually(async () => expect(await valuesOf(second.url, VIN, COUNTER)).toEqual(range(0, TOTAL + 1)));
});
