import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOUR, SECOND, toMicros } from '../../../src/domain/time.js';
import { enforceRetention } from '../../../src/features/history/timeline/retention.js';
import type { Source, VehicleSample } from '../../../src/signals/index.js';
import { pack } from '../../../src/signals/log/chunk/codec.js';
import { SignalLog } from '../../../src/signals/log/signal-log.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { anyEntries, anyValue } from './arbitraries.js';

const START = toMicros('2026-03-01T00:00:00Z');
const FIELDS = ['A', 'B', 'b'];
let app: TestApp;
let cars = 0;

beforeAll(async () => {
  app = await startApp({ clock: new ManualClock(START) });
  await app.services.scheduler.stop();
});
afterAll(() => app.stop());

async function newCar() {
  const [id] = (await app.services.registry.resolve([`5YJ3E1EA7KF10000${cars++}`])).values();
  return id as number;
}

const countOf = async (table: string, vehicleId: number) =>
  (await app.services.db.query(`select from ${table} where vehicle_id = $1`, [vehicleId])).length;

test.each([1, 2])(
  'late, repeated, packed and undone signals read like a plain list (seed %i)',
  async (seed) => {
    const vehicleId = await newCar();
    const clock = new ManualClock(START);
    const log = new SignalLog(app.services.db, clock);
    const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 60_000 });
    const values = fc.sample(anyValue, { seed, numRuns: 40 });
    const roll = (below: number) => (dice.pop() as number) % below;
    const someTime = () => START + roll((clock.now() - START) / (30 * SECOND) + 1) * 30 * SECOND;
    const model = new Map<string, VehicleSample & { importId?: number }>();

    /** The first duplicate that another source offered of each signal of import 7. */
    const spares: typeof model = new Map();

    for (let round = 1; round <= 14; round++) {
      clock.advance(2 * HOUR);
      const source = ['stream', 'poll', 'stream', { importId: round }][round % 4] as Source;
      const batch = Array.from({ length: 500 }, () => ({
        vehicleId,
        field: FIELDS[roll(3)] as string,
        value: values[roll(values.length)] as number,
        ts: roll(3) ? clock.now() - roll(240) * 30 * SECOND : someTime(),
      }));
      const before = model.size;
      const conflicts = [...batch.keys()].filter((index) => {
        const sample = batch[index] as VehicleSample;
        const key = `${sample.field} ${sample.ts}`;
        const offered = { ...sample, ...(typeof source === 'object' && source) };
        if (!model.has(key)) model.set(key, offered);
        else if (model.get(key)?.importId === 7 && round !== 7 && !spares.has(key)) spares.set(key, offered);
        return !isDeepStrictEqual(model.get(key)?.value, sample.value);
      });
      const result = await log.append(batch, source);
      expect([result.stored, result.conflicts.sort((a, b) => a - b)]).toEqual([
        model.size - before,
        conflicts,
      ]);
      if (round % 3 === 0) await log.compact();
      if (round === 12) {
        const undone = [...model].filter(([, { importId }]) => importId === 7);
        for (const [key] of undone) model.delete(key);
        for (const [key, spare] of spares) model.set(key, spare);
        expect(await log.eraseImport(vehicleId, 7)).toBe(undone.length - spares.size);
      }

      const sorted = [...model.values()].sort((a, b) => a.ts - b.ts);
      for (let probe = 0; probe < 4; probe++) {
        const [from, to] = [someTime(), probe % 2 ? someTime() : Infinity].sort((a, b) => a - b) as [
          number,
          number,
        ];
        const options = {
          from,
          to: Math.min(to, 2 ** 52),
          limitPerField: [1, 40, 300, 5000][roll(4)] as number,
        };
        const flags = { newestFirst: roll(2) === 0, withoutImports: roll(3) === 0 };
        const found = await log.read(vehicleId, FIELDS, { ...options, ...flags });
        const reads = [
          { vehicleId: 0, fields: FIELDS },
          { vehicleId, fields: FIELDS, ...options },
          { vehicleId, fields: ['B'], from },
        ];
        const limits = { limitPerField: options.limitPerField, ...flags };
        expect((await log.readMany(reads, limits)).map((answer) => answer.found)).toEqual([
          new Map(),
          found,
          await log.read(vehicleId, ['B'], { from, ...limits }),
        ]);
        for (const field of FIELDS) {
          const all = sorted.filter((one) => one.field === field && one.ts >= from && one.ts < to);
          const wanted = all.filter(({ importId }) => !(flags.withoutImports && importId));
          if (flags.newestFirst) wanted.reverse();
          expect(found.get(field) ?? []).toEqual(
            wanted.slice(0, options.limitPerField).map(({ ts, value }) => ({ field, ts, value })),
          );
        }
      }
      const times = [START - 1, someTime(), someTime(), clock.now()];
      const heldAt = (ts: number) =>
        Object.fromEntries(sorted.filter((one) => one.ts <= ts).map(({ field, value }) => [field, value]));
      expect(await log.valuesAt(vehicleId, FIELDS, times)).toEqual(times.map(heldAt));
      const latest = await log.latest([vehicleId], clock.now());
      expect(Object.fromEntries(latest.map(({ field, value }) => [field, value]))).toEqual(
        heldAt(clock.now()),
      );
    }
    expect(await log.fields(vehicleId)).toEqual(FIELDS);
    expect(await countOf('signal_chunks', vehicleId)).toBeGreaterThan(6);
    expect(await countOf('signals', vehicleId)).toBeGreaterThan(0);
    expect(await countOf('reporting.signals', vehicleId)).toBe(model.size);
    await app.services.registry.delete(vehicleId);
    expect(await countOf('signal_chunks', vehicleId)).toBe(0);
  },
);

test('a signal that is sent again while its row is being packed is stored once', async () => {
  const vehicleId = await newCar();
  const log = new SignalLog(app.services.db, new ManualClock(START + 48 * HOUR));
  const batch = (round: number) =>
    Array.from({ length: 20 }, (_, index) => ({
      vehicleId,
      field: 'A',
      value: 1,
      ts: START + round * 10 + index,
    }));
  let stored = 0;
  const send = async () => {
    for (let round = 0; round < 30; round++) {
      const result = await log.append(batch(round), 'stream');
      stored += result.stored;
    }
  };
  const keepPacking = async () => {
    for (let round = 0; round < 30; round++) await log.compact();
  };
  await Promise.all([send(), keepPacking(), send()]);
  expect([stored, await countOf('reporting.signals', vehicleId)]).toEqual([310, 310]);
});

test('SQL unpacks a chunk to the same bits', async () => {
  for (const entries of fc.sample(anyEntries, { seed: 3, numRuns: 120 })) {
    const { data, others } = pack(entries);
    const rows = await app.services.db.query<{ ts: number; number: number | null; data: unknown }>(
      'select * from unpack_signals($1, $2)',
      [data, others && JSON.stringify(others)],
    );
    expect(rows.map(({ ts, number, data }) => [ts, number ?? data])).toEqual(
      entries.map(({ ts, value }) => [ts, value]),
    );
  }
});

test('a large batch with duplicates and a conflict is stored once, with the first value', async () => {
  const vehicleId = await newCar();
  const log = new SignalLog(app.services.db, new ManualClock(START));
  const values = [1.5, 'Grüße 🚗', null, { a: [true] }];
  const batch = (from: number) =>
    Array.from({ length: 1_000 }, (_, i) => ({
      vehicleId,
      field: 'Tür',
      value: values[(from + i) % 4] ?? null,
      ts: START + from + i,
    }));
  expect(await log.append(batch(0), 'stream')).toMatchObject({ stored: 1_000, conflicts: [] });
  const again = [{ vehicleId, field: 'Tür', value: 2, ts: START }, ...batch(900)];
  expect(await log.append(again, 'stream')).toMatchObject({ stored: 900, conflicts: [0] });
  const kept = (await log.read(vehicleId, ['Tür'], { limitPerField: 4 })).get('Tür');
  expect(kept?.map(({ value, ts }) => [value, ts - START])).toEqual(values.map((value, i) => [value, i]));
  expect(await countOf('signals', vehicleId)).toBe(1_900);
});

test("a damaged chunk stops neither the others' packing and retention, nor live state", async () => {
  const { db, config } = app.services;
  const [damaged, sound] = [await newCar(), await newCar()] as [number, number];
  const clock = new ManualClock(START);
  const log = new SignalLog(db, clock);
  const samples = (ts: number) =>
    [damaged, sound].map((vehicleId) => ({ vehicleId, field: 'A', value: ts, ts }));
  await log.append(samples(START - 100 * HOUR), { importId: 1 });
  await db.query("update signal_chunks set data = '' where vehicle_id = $1", [damaged]);
  onTestFinished(() => app.services.registry.delete(damaged));
  expect(await log.latest([damaged, sound], START)).toMatchObject([{ vehicleId: sound }]);

  await log.append(samples(START - 99 * HOUR).slice(0, 1), 'stream');
  await log.append(samples(START - 98 * HOUR), 'stream');
  const fault = `vehicle ${damaged}: A chunk of stored signals is damaged`;
  await expect(log.compact()).rejects.toThrow(fault);
  expect([await countOf('signals', damaged), await countOf('signals', sound)]).toEqual([2, 0]);

  await db.query('update vehicle_work set retained_from = $2 where vehicle_id = any($1)', [
    [damaged, sound],
    START - 90 * HOUR,
  ]);
  const retaining = { ...app.services, config: { ...config, SIGNAL_RETENTION_DAYS: 1 } };
  await expect(enforceRetention(retaining)).rejects.toThrow(fault);
  expect((await log.read(sound, ['A'], { limitPerField: 9 })).get('A')).toHaveLength(1);
});
