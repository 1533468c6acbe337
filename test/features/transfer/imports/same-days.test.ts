import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { Signal } from '../../../../src/domain/signals/index.js';
import { DAY } from '../../../../src/domain/time.js';
import { openFile } from '../../../../src/features/transfer/imports/formats.js';
import type { ImportNeeds } from '../../../../src/features/transfer/needs.js';
import { historyOf } from '../../../domain/timeline/history.js';
import { PRECISION } from '../../../support/loggers/bounds.js';
import { compare, outline } from '../../../support/loggers/compare.js';
import { EXPORTS } from '../../../support/loggers/exports.js';
import { CLOCK_CHANGE, record } from '../../../support/loggers/index.js';
import { streamOf } from '../../../support/loggers/stream.js';

// The readers and the timeline's rules, with no database. test/slow/same-month.test.ts has the whole import.

const recording = record(7);
const { vin, timezone, truth } = recording;
const streamed = historyOf(streamOf(recording));
const folder = await mkdtemp(join(tmpdir(), 'voltrail-same-days-'));
afterAll(() => rm(folder, { recursive: true }));

test('the streamed week is what the car did: short drives, one across the clock change, AC, DC and sleep', () => {
  expect(streamed.drives).toMatchObject(
    truth.drives.map(({ from, distanceM }) => ({
      started_at: from,
      distance_m: expect.closeTo(distanceM, 0),
    })),
  );
  expect(streamed.charges).toMatchObject(
    truth.charges.map(({ type, addedWh }) => ({
      charger_type: type,
      energy_added_wh: expect.closeTo(addedWh, -1),
    })),
  );
  expect(truth.drives.some(({ from, to }) => from < CLOCK_CHANGE && to > CLOCK_CHANGE)).toBe(true);
  expect(truth.drives.some(({ distanceM }) => distanceM < 1100)).toBe(true);
  expect(new Set(truth.charges.map(({ type }) => type))).toEqual(new Set(['ac', 'dc']));
  expect(truth.asleepMicros).toBeGreaterThan(3 * DAY);
});

test.each(EXPORTS)('$title gives the drives and charges of the stream', async ({ write, precision }) => {
  const path = join(folder, 'export');
  await writeFile(path, write(recording));
  const source = await openFile({} as ImportNeeds, path, 'export');
  const batches: Signal[][] = [];
  for await (const { signals, refusals } of source.read({ now: recording.to + DAY, timezone, vin })) {
    expect(refusals).toEqual([]);
    batches.push(signals);
  }
  const imported = historyOf(batches.flat().sort((a, b) => a.ts - b.ts));
  expect(outline(imported)).toEqual(outline(streamed));
  expect(compare(streamed, imported, precision).misses).toEqual([]);
});

test('the comparison notices a drive that is 10 m longer, and a charge without its place', () => {
  const wrong = structuredClone(streamed);
  for (const drive of wrong.drives.slice(0, 1)) drive.distance_m = Number(drive.distance_m) + 10;
  for (const charge of wrong.charges.slice(0, 1)) charge.latitude = null;
  expect(compare(streamed, wrong, PRECISION.tessie).misses).toEqual([
    expect.stringMatching(/^drive distance_m .*: 10.0 > 7.0$/),
    expect.stringMatching(/^charge place_m /),
  ]);
});
