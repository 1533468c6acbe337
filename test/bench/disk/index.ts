import { decodeSignal, Refusal, type Signal } from '../../../src/domain/signals/index.js';
import { DAY, HOUR, toMicros } from '../../../src/domain/time.js';
import { SignalLog } from '../../../src/signals/log/signal-log.js';
import { SimulatedCar } from '../../../src/simulator/car/index.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { startPostgres } from '../../support/servers.js';
import { vinOf } from '../history/seed.js';
import { type Benchmark, printTable, whole } from '../report.js';

const START = toMicros('2026-03-02T00:00:00Z');
const CARS = 12;
const DAYS = 14;

/** A real car's stamps stray by up to a millisecond, and those of one record stray together. */
const jitter = (ts: number): number => ts + ((Math.imul(ts / 1000, 0x9e3779b1) >>> 0) % 1000);

/** Real odometers and ranges come with every digit of a double, where the simulator rounds. */
const UNROUNDED = new Set([
  'Odometer',
  'RatedRange',
  'IdealBatteryRange',
  'EstBatteryRange',
  'Soc',
  'BatteryLevel',
]);

function noisy(signal: Signal): Signal {
  const { field, value, ts } = signal;
  const unrounded = typeof value === 'number' && UNROUNDED.has(field);
  return { ...signal, ts: jitter(ts), value: unrounded ? value * (1 + Math.sin(ts) / 1e8) : value };
}

/** The sizes do not vary from run to run, so there is one round. */
export const run: Benchmark = async ({ scale }) => {
  const postgres = await startPostgres();
  const app = await startApp({ env: { DATABASE_URL: postgres.url }, clock: new ManualClock(START) });
  try {
    const { db, scheduler, registry } = app.services;
    await scheduler.stop();
    const clock = new ManualClock(START);
    const log = new SignalLog(db, clock);
    await db.query('create table plain (like signals including indexes)');
    const cars = Array.from(
      { length: Math.ceil(CARS * scale) },
      (_, seed) => new SimulatedCar({ vin: vinOf(seed), name: `Car ${seed}`, seed, now: START }),
    );
    const ids = await registry.resolve(cars.map(({ vin }) => vin));
    // The job's own rhythm, so that the chunks are rewritten and their dead rows count as they do in use.
    while (clock.now() < START + (DAYS + 1) * DAY) {
      clock.advance(3 * HOUR);
      for (const car of clock.now() <= START + DAYS * DAY ? cars : []) {
        const vehicleId = ids.get(car.vin) as number;
        const signals = car.advanceTo(clock.now()).map((raw) => decodeSignal(raw, clock.now()));
        const samples = signals.flatMap((one) =>
          one instanceof Refusal ? [] : { ...noisy(one), vehicleId },
        );
        await log.append(samples, 'stream');
      }
      await db.query(
        'insert into plain select * from signals where ts > $1 order by ts on conflict do nothing',
        [clock.now() - 4 * HOUR],
      );
      await log.compact();
      await db.query('vacuum signal_chunks');
    }
    const [sizes] = await db.query<
      Record<'signals' | 'rows' | 'chunks' | 'payload' | 'unpacked' | 'differing', number>
    >(
      `with unpacked as (select vehicle_id, field, entry.* from signal_chunks, unpack_signals(data, others) entry)
       select (select count(*) from plain) as signals, pg_total_relation_size('plain') as rows,
         (select sum(pg_total_relation_size(relid)) from pg_partition_tree('signal_chunks')) as chunks,
         (select sum(length(data) + coalesce(pg_column_size(others), 0)) from signal_chunks) as payload,
         (select count(*) from signals) as unpacked,
         (select count(*) from plain full join unpacked using (vehicle_id, field, ts)
          where plain.ts is null or unpacked.ts is null
            or (plain.number, plain.data) is distinct from (unpacked.number, unpacked.data)) as differing`,
    );
    if (sizes?.unpacked !== 0 || sizes.differing !== 0)
      throw new Error(`Packing was not exact: ${JSON.stringify(sizes)}`);
    console.log(
      `Disk: ${whole(sizes.signals)} signals from ${cars.length} cars in ${DAYS} days, all read back equal`,
    );
    printTable(
      ['Layout', 'Bytes a signal, indexes included'],
      [
        ['A row per signal', (sizes.rows / sizes.signals).toFixed(1)],
        ['Chunks', (sizes.chunks / sizes.signals).toFixed(1)],
        ['Of that, times and values', (sizes.payload / sizes.signals).toFixed(1)],
      ],
    );
  } finally {
    await app.stop();
    await postgres.stop();
  }
};
