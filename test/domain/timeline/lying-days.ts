import { decodeSignal, type RawSignal, Refusal, type Sample } from '../../../src/domain/signals/index.js';
import { DAY } from '../../../src/domain/time.js';
import { TIMELINE_FIELDS } from '../../../src/domain/timeline/index.js';
import { type Lie, tellLies } from '../../../src/simulator/index.js';
import { BUSY_START, liveBusily } from '../../support/busy-car.js';

const DAYS = 2;

function decoded(signals: RawSignal[]): Sample[] {
  return signals.map((raw) => {
    const signal = decodeSignal(raw, BUSY_START + 2 * DAYS * DAY);
    if (signal instanceof Refusal) throw new Error(signal.reason);
    return signal;
  });
}

function live(seed: number) {
  const { car, signals } = liveBusily({ seed, days: DAYS });
  const read = signals.filter(({ field }) => TIMELINE_FIELDS.includes(String(field)));
  return { car, read, honest: decoded(read) };
}

/** Living takes longer than lying, so a few lives serve all seeds. */
const LIVES = [live(1), live(2), live(3)] as const;

/** Two days of a simulated car, as it would honestly tell them and with these lies. */
export function lyingDays(seed: number, lies: Lie[]) {
  const { car, read, honest } = LIVES[seed % LIVES.length] ?? LIVES[0];
  const { signals, told } = tellLies(car, read, { seed, lies });
  return { honest, samples: decoded(signals), told };
}
