import { setImmediate } from 'node:timers/promises';
import { decodeSignal, Refusal, type Signal } from '../../domain/signals/index.js';
import { DAY, type Micros } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import type { CarSignal, SimulatedCar } from '../car/index.js';
import { RECENT, Thinner } from './thinner.js';

const BATCH = 10_000;

function decode(raw: CarSignal, now: Micros): Signal {
  const signal = decodeSignal(raw, now);
  if (signal instanceof Refusal) throw new Error(`A simulated car sent a bad ${raw.field}: ${signal.reason}`);
  return signal;
}

/** Lets the cars live up to now, and gives the thinned record of it. */
export async function liveUntil(cars: readonly SimulatedCar[], now: Micros): Promise<Signal[]> {
  const history: Signal[] = [];
  for (const car of cars) {
    const thinner = new Thinner(now);
    do {
      const until = Math.min(now, car.now + DAY);
      const signals = car.advanceTo(until, { coarse: until <= now - RECENT });
      for (const raw of thinner.thin(signals)) history.push(decode(raw, now));
      // The database is starting meanwhile.
      await setImmediate();
    } while (car.now < now);
    history.push(...thinner.rest().map((raw) => decode(raw, now)));
  }
  return history;
}

/**
 * Stored as an import, which Tesla does not bill. Each car's last signal counts as streamed, or the
 * doctor would find that a sleeping car never has.
 */
export async function storeHistory(
  { db, intake, worker }: Services,
  signals: readonly Signal[],
): Promise<void> {
  if (signals.length === 0) return;
  const lastByVin = new Map<string, Signal>();
  for (const signal of signals) lastByVin.set(signal.vin, signal);
  const history = signals.filter((signal) => signal !== lastByVin.get(signal.vin));
  const [{ id }] = (await db.query("insert into imports (name) values ('Demo history') returning id")) as [
    { id: number },
  ];
  let accepted = 0;
  for (let from = 0; from < history.length; from += BATCH) {
    accepted += (await intake.append(history.slice(from, from + BATCH), { importId: id })).accepted;
  }
  await db.query('update imports set accepted = $2, duplicates = $3, finished_at = now() where id = $1', [
    id,
    accepted,
    history.length - accepted,
  ]);
  await intake.append([...lastByVin.values()], 'stream');
  await worker.drain();
}
