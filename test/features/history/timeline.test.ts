import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { decodeSignal, Refusal, type Signal } from '../../../src/domain/signals/index.js';
import { DAY, formatTimestamp, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin, scenario } from '../../support/scenarios.js';

const clock = new ManualClock('2026-12-01T00:00:00Z');
let app: TestApp;
beforeAll(async () => {
  app = await startApp({ clock });
});
afterAll(() => app.stop());

const SCENARIOS = ['commute', 'lost-signal', 'road-trip', 'short-stop', 'stale-counter', 'tunnel'];

function decoded(name: string, vin: string): Signal[] {
  return scenario(name, vin).map((raw) => {
    const signal = decodeSignal(raw, clock.now());
    if (signal instanceof Refusal) throw new Error(signal.reason);
    return signal;
  });
}

async function deliver(signals: Signal[], vin: string) {
  await app.services.intake.append(
    signals.map((signal) => ({ ...signal, vin })),
    'stream',
  );
  await app.services.worker.drain();
}

async function historyOf(vin: string) {
  const id = await app.vehicleId(vin);
  const tables = ['drives', 'charges', 'gaps', 'states'].map((table) =>
    app.services.db.query(
      `select to_jsonb(record) - 'id' - 'vehicle_id' as row from ${table} record where vehicle_id = $1 order by started_at`,
      [id],
    ),
  );
  return [(await app.get(`/vehicles/${id}`)).body.state, ...(await Promise.all(tables))];
}

const deliveries = fc.record({
  names: fc.subarray(SCENARIOS, { minLength: 1, maxLength: 3 }),
  /** How the signals are dealt into batches: by stretch of time, by field, or one by one. */
  dealing: fc.constantFrom('stretch', 'field', 'scatter'),
  order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 }),
  repeated: fc.nat(6),
});

it('gives the history of one clean pass for any order, repetition, batching or restart', async () => {
  let runs = 0;
  const property = fc.asyncProperty(deliveries, async ({ names, dealing, order, repeated }) => {
    const [clean, messy] = [newVin(), newVin()];
    const signals = names.flatMap((name) => decoded(name, clean)).sort((a, b) => a.ts - b.ts);
    await deliver(signals, clean);

    const batchOf = ({ field }: Signal, index: number) => {
      if (dealing === 'stretch') return Math.floor((index / signals.length) * 7);
      return (dealing === 'field' ? field.length : index * 31 + (index >> 3)) % 7;
    };
    const restarts = runs++ % 6 === 0;
    for (const [step, batch] of [...order, repeated].entries()) {
      const part = signals.filter((signal, index) => batchOf(signal, index) === batch);
      await deliver(step % 2 ? part.reverse() : part, messy);
      if (step === 3 && restarts) await app.restart();
    }
    expect(await historyOf(messy)).toEqual(await historyOf(clean));
  });
  await fc.assert(property, { seed: 20_260_302, numRuns: 10, endOnFailure: true });
});

it('keeps the id of a drive that late data mends', async () => {
  const vin = newVin();
  const signals = decoded('tunnel', vin);
  const drives = async () => (await app.get(`/drives?vehicle_id=${await app.vehicleId(vin)}`)).body;
  await deliver(signals.slice(0, 150), vin);
  const [cut] = await drives();
  await deliver(signals.slice(150), vin);
  expect(cut.distance_m).toBeLessThan(10_000);
  expect(await drives()).toMatchObject([{ id: cut.id, distance_m: expect.closeTo(16_500, -2) }]);
});

it('ends a drive by the clock alone when the car falls silent', async () => {
  const vin = newVin();
  const at = (minutes: number, field: string, value: unknown) => ({
    vin,
    field,
    value,
    ts: formatTimestamp(clock.now() + minutes * MINUTE),
  });
  const last = at(0, 'Odometer', 102);
  await app.ingest([at(-3, 'Odometer', 100), at(-2, 'Gear', 'D'), at(-1, 'VehicleSpeed', 50), last]);
  const path = `/drives?vehicle_id=${await app.vehicleId(vin)}`;
  expect((await app.get(path)).body).toMatchObject([{ ended_at: null }]);
  clock.advance(16 * MINUTE);
  await expect.poll(async () => (await app.get(path)).body).toMatchObject([{ ended_at: last.ts }]);
});

it('reads only the days around a late signal, however long the history is', async () => {
  const vin = newVin();
  const day = decoded('short-stop', vin);
  const start = toMicros('2026-06-01T00:00:00Z');
  const onDay = (n: number) =>
    day.map((signal) => ({
      ...signal,
      ts: signal.ts + n * DAY,
      value: signal.field === 'Odometer' ? Number(signal.value) + n * 5015 : signal.value,
    }));
  await deliver(Array.from({ length: 100 }, (_, n) => onDay(n)).flat(), vin);

  const { signalLog } = app.services;
  const readMany = signalLog.readMany.bind(signalLog);
  let samplesRead = 0;
  signalLog.readMany = async (...args) => {
    const answers = await readMany(...args);
    for (const { found } of answers) for (const samples of found.values()) samplesRead += samples.length;
    return answers;
  };
  await deliver([{ vin, field: 'Gear', value: 'P', ts: start + 10 * DAY + 12 * HOUR }], vin);
  expect(samplesRead).toBeGreaterThan(0);
  expect(samplesRead).toBeLessThan(day.length * 20);
});

it('computes history again when a threshold changes', async () => {
  const vin = newVin();
  await app.ingest(scenario('short-stop', vin));
  await app.restart({ DRIVE_MAX_STOP_S: '2', DRIVE_MIN_DISTANCE_M: '1' });
  await app.services.worker.drain();
  expect((await app.get(`/drives?vehicle_id=${await app.vehicleId(vin)}`)).body).toHaveLength(2);
});
