import { setImmediate } from 'node:timers/promises';
import { decodeSignal, Refusal, type Signal } from '../../domain/signals/index.js';
import { DAY, formatTimestamp, type Micros } from '../../domain/time.js';
import type { Base } from '../../features/module.js';
import { createImport, saveImport } from '../../features/transfer/index.js';
import type { CarSignal, SimulatedCar } from '../car/index.js';
import { RECENT, Thinner } from './thinner.js';

const BATCH = 10_000;

export type Living = Pick<SimulatedCar, 'now' | 'advanceTo'>;

function decode(raw: CarSignal, now: Micros): Signal {
  const signal = decodeSignal(raw, now);
  if (signal instanceof Refusal) throw new Error(`A simulated car sent a bad ${raw.field}: ${signal.reason}`);
  return signal;
}

/** Lets the cars live up to now, and gives the thinned record of it. */
export async function liveUntil(cars: readonly Living[], now: Micros): Promise<Signal[]> {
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
  needs: Pick<Base, 'db' | 'clock' | 'queue' | 'intake' | 'worker'>,
  signals: readonly Signal[],
): Promise<void> {
  const { db, clock, intake, worker } = needs;
  if (signals.length === 0) return;
  const lastByVin = new Map<string, Signal>();
  for (const signal of signals) lastByVin.set(signal.vin, signal);
  const history = signals.filter((signal) => signal !== lastByVin.get(signal.vin));
  const source = { owner_id: null, name: 'Demo history', format: null, dry_run: false, options: {} };
  const row = await createImport(needs, source);
  let accepted = 0;
  for (let from = 0; from < history.length; from += BATCH) {
    accepted += (await intake.append(history.slice(from, from + BATCH), { importId: row.id })).accepted;
  }
  const end = { status: 'completed', finished_at: formatTimestamp(clock.now()) } as const;
  await saveImport(db, row, { ...end, accepted, duplicates: history.length - accepted });
  await intake.append([...lastByVin.values()], 'stream');
  await worker.drain();
}
