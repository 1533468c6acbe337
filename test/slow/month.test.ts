import { expect, test } from 'vitest';
import { decodeSignal, type RawSignal, Refusal } from '../../src/domain/signals/index.js';
import { DAY, HOUR, MINUTE, toMicros } from '../../src/domain/time.js';
import { DEFAULT_FIELDS } from '../../src/features/connection/streaming/fields.js';
import { SimulatedCar } from '../../src/simulator/index.js';
import { JumpingClock } from '../support/jumping-clock.js';
import { SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';

const START = toMicros('2026-03-01T00:00:00Z');
const MONTH = 31 * DAY;
/** The routine's two commutes take 50 minutes. A short errand fills the hour, and is harder to catch. */
const ERRAND_AT = 12 * HOUR;
const ERRAND_KM = 10;

interface Stretch {
  started_at: string;
  ended_at: string;
  distance_m: number;
}

const metresOf = (stretches: Stretch[]) => stretches.reduce((sum, { distance_m }) => sum + distance_m, 0);

async function liveMonth(source: 'streamed' | 'polled') {
  const clock = new JumpingClock(START);
  const car = new SimulatedCar({
    vin: SIMULATED_VIN,
    name: 'Daily',
    seed: 7,
    now: START,
    routine: 'hour-a-day',
  });
  const env = { POLL_ENABLED: 'true', LOG_LEVEL: 'warn' };
  const { app, sim, stop } = await startLinkedApp({ clock, cars: [car], env });
  try {
    const { poller, intake, worker, usage } = app.services;
    const startOdometerM = car.truth.odometerM;
    const streamed: RawSignal[][] = [];
    sim.streamTo(async (signals) => void streamed.push(signals));
    if (source === 'streamed') sim.configureStreaming(car.vin, DEFAULT_FIELDS);

    const deliverStream = () => {
      const signals = streamed
        .splice(0)
        .flat()
        .map((raw) => {
          const signal = decodeSignal(raw, clock.now());
          if (signal instanceof Refusal) throw new Error(signal.reason);
          return signal;
        });
      return intake.append(signals, 'stream');
    };

    // A round in which the list says the same and no poll is due would do nothing, so it is skipped.
    let listed: string | undefined;
    let dueAt = START;
    for (; clock.now() < START + MONTH; clock.jump(MINUTE)) {
      await sim.advance();
      if (clock.now() % DAY === ERRAND_AT) car.startDrive({ distanceKm: ERRAND_KM });
      if (car.state === listed && clock.now() < dueAt) continue;
      await deliverStream();
      await poller.tick();
      const next = (await poller.status()).vehicles[0]?.next_poll_at;
      listed = car.state;
      dueAt = next ? toMicros(next) : Number.POSITIVE_INFINITY;
      if (car.state !== 'online') await usage.flush();
    }
    clock.jump(-MINUTE);
    await deliverStream();
    await worker.drain();

    const id = await app.vehicleId(car.vin);
    const drives: Stretch[] = (await app.get('/drives?limit=1000')).body;
    const gaps: Stretch[] = (await app.get(`/vehicles/${id}/gaps?limit=1000`)).body;
    const { truth } = car;
    const caught = truth.drives.filter(({ from, to }) =>
      drives.some((drive) => toMicros(drive.started_at) < to && toMicros(drive.ended_at) > from),
    );
    const month = {
      bill: sim.bill(),
      countedUsd: (await usage.month()).spentUsd,
      asleepShare: truth.asleepMicros / MONTH,
      drivingHours: truth.drives.reduce((sum, { from, to }) => sum + to - from, 0) / HOUR,
      trueDrives: truth.drives.length,
      drives: drives.length,
      caught: caught.length,
      gaps: gaps.length,
      odometerM: truth.odometerM - startOdometerM,
      recordedM: metresOf(drives) + metresOf(gaps),
    };
    console.info(source, JSON.stringify(month));
    return month;
  } finally {
    await stop();
  }
}

test.each(['streamed', 'polled'] as const)(
  'a month of an hour a day, %s, fits the free credit, lets the car sleep and adds up to its odometer',
  async (source) => {
    const month = await liveMonth(source);
    expect(month.drivingHours).toBeGreaterThan(28);
    expect(month.bill.usd).toBeLessThan(10);
    expect(month.bill.wake).toBe(0);
    expect(month.countedUsd).toBeCloseTo(month.bill.usd, 1);
    expect(month.asleepShare).toBeGreaterThan(0.7);
    expect(Math.abs(month.recordedM - month.odometerM)).toBeLessThan(50);
    expect(month.caught / month.trueDrives).toBeGreaterThan(0.9);
    expect(month.drives).toBeLessThanOrEqual(month.trueDrives);
    if (source === 'streamed') expect(month.bill.data).toBeLessThan(10);
  },
  600_000,
);
