import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, toMicros } from '../../src/domain/time.js';
import { runImport } from '../../src/features/transfer/imports/run.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { compare, type History, outline } from '../support/loggers/compare.js';
import { EXPORTS } from '../support/loggers/exports.js';
import { record } from '../support/loggers/index.js';
import { streamOf } from '../support/loggers/stream.js';
import { newVin } from '../support/scenarios.js';

const BATCH = 10_000;
const recording = record(31);
let app: TestApp;
let streamed: History;

/** As the API lists it, oldest first. */
async function storedHistory(vin: string): Promise<History> {
  const id = await app.vehicleId(vin);
  const list = async (path: string) =>
    (await app.get(`${path}limit=1000`)).body
      .map((one: { started_at: string; ended_at: string }) => ({
        ...one,
        started_at: toMicros(one.started_at),
        ended_at: toMicros(one.ended_at),
      }))
      .reverse();
  return {
    drives: await list(`/drives?vehicle_id=${id}&`),
    charges: await list(`/charging?vehicle_id=${id}&`),
    gaps: await list(`/vehicles/${id}/gaps?`),
  };
}

beforeAll(async () => {
  app = await startApp({ clock: new ManualClock(recording.to + DAY), env: { LOG_LEVEL: 'warn' } });
  const signals = streamOf(recording);
  for (let from = 0; from < signals.length; from += BATCH) {
    await app.services.intake.append(signals.slice(from, from + BATCH), 'stream');
  }
  await app.services.worker.drain();
  streamed = await storedHistory(recording.vin);
});
afterAll(() => app?.stop());

test('the streamed month has every drive and charge that the car made', () => {
  const { drives, charges } = recording.truth;
  console.info(
    drives.length,
    'drives of',
    drives.reduce((sum, { distanceM }) => sum + distanceM, 0),
    'm and',
    charges.length,
    'charges',
  );
  expect(outline(streamed)).toEqual({
    drives: drives.length,
    charges: charges.map(({ type }) => type),
    gaps: 0,
  });
});

test.each(EXPORTS)(
  'the month imported from $title is the streamed one',
  async ({ title, write, precision }) => {
    const vin = newVin();
    const path = join(app.services.config.DATA_DIR, vin);
    await writeFile(path, write({ ...recording, vin }));
    expect(await runImport(app.services, path, { timezone: recording.timezone })).toMatchObject({
      status: 'completed',
      refused: 0,
    });

    const imported = await storedHistory(vin);
    const { misses, largest } = compare(streamed, imported, precision);
    console.info(title, JSON.stringify(largest));
    expect(outline(imported)).toEqual(outline(streamed));
    expect(misses).toEqual([]);
  },
);
