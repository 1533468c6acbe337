import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decodeSignal, flattenRecord, type RawSignal, Refusal } from '../../../src/domain/signals/index.js';
import { MILLISECOND } from '../../../src/domain/time.js';
import { type Case, casesIn, expectHistory } from '../../support/expected.js';
import type { VoltrailProcess } from '../../support/process.js';
import { eventually, historyOf, valuesOf, vehicleOf } from './api.js';
import { createInstall, type Install } from './install.js';
import { jsonLines, publish } from './stream.js';

/** A case under a VIN of its own so that many fit in one install. */
export function loadReplay({ name, file, expected }: Case, serial = 1) {
  const vin = `5YJ3E1EA7KF${String(serial).padStart(6, '0')}`;
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  const entries = lines.map((line) => ({ ...JSON.parse(line), vin }));
  return { name, vin, entries, expected };
}

type Replay = ReturnType<typeof loadReplay>;

function envelopesOf({ entries }: Replay): RawSignal[] {
  return entries.flatMap((entry) => {
    const signals = 'field' in entry ? [entry] : flattenRecord(entry);
    if (signals instanceof Refusal) throw new Error(signals.reason);
    return signals;
  });
}

/** Waits for the whole file to be in the log, so that "no drives" cannot pass on an empty one. */
async function expectStored(url: string, replay: Replay) {
  const times = new Map<string, Set<number>>();
  for (const envelope of envelopesOf(replay)) {
    const signal = decodeSignal(envelope, Date.now() * MILLISECOND);
    if (signal instanceof Refusal) continue;
    times.set(signal.field, (times.get(signal.field) ?? new Set<number>()).add(signal.ts));
  }
  expect(times.size).toBeGreaterThan(0);
  for (const [field, { size }] of times) {
    await eventually(async () => expect(await valuesOf(url, replay.vin, field), field).toHaveLength(size));
  }
}

export async function expectReplayed(url: string, replay: Replay) {
  await expectStored(url, replay);
  await eventually(async () => {
    expect((await vehicleOf(url, replay.vin)).state).toMatch(/driving|charging|parked|asleep|offline/);
    expectHistory(await historyOf(url, replay.vin), replay.expected);
  });
}

/** Checks that every file of a folder gives its expected history, both imported and streamed. */
export function describeReplays(folder: string) {
  const cases = casesIn(folder);
  const load = (first: number) => cases.map((item, index) => loadReplay(item, first + index));
  const [imported, streamed] = [load(0), load(cases.length)];

  describe(basename(folder), () => {
    let install: Install;
    let server: VoltrailProcess;

    beforeAll(async () => {
      install = await createInstall();
      const paths = await Promise.all(
        imported.map(({ name, entries }) => install.write(`${name}.jsonl`, jsonLines(entries))),
      );
      const { code, stderr } = await install.run(['import', ...paths]);
      expect(code, stderr).toBe(0);
      server = await install.serve();
    });
    afterAll(() => install?.dispose());

    test.for(imported)('$name through voltrail import', (replay) => expectReplayed(server.url, replay));

    test.for(streamed)('$name over MQTT', async (replay) => {
      await publish(server.mqttUrl, install.topicBase, envelopesOf(replay));
      await expectReplayed(server.url, replay);
    });
  });
}
