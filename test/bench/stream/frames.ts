import { SECOND } from '../../../src/domain/time.js';
import { encodeFrame } from '../../../src/simulator/tesla/frames.js';
import { CARS, MESSAGES_PER_SECOND, report, type Stretch, vinOf } from '../ingest/fleet.js';

/** A car gathers its changes for half a second. */
const FRAMES_PER_CAR = 2;
export const FRAMES_PER_SECOND = CARS * FRAMES_PER_CAR;
export const SIGNALS_PER_FRAME = MESSAGES_PER_SECOND / FRAMES_PER_SECOND;

/** The readings of the ingest benchmark as frames, in order of time. The cars take turns. */
export function* frames({ epochMs, from, seconds }: Omit<Stretch, 'base'>): Generator<Uint8Array> {
  for (let turn = from * FRAMES_PER_CAR; turn < (from + seconds) * FRAMES_PER_CAR; turn++) {
    const part = turn % FRAMES_PER_CAR;
    const txid = `78ae54a58800468194dc95-${String(turn).padStart(9, '0')}`;
    for (let car = 0; car < CARS; car++) {
      const { at, signals } = report(car, Math.floor(turn / FRAMES_PER_CAR), epochMs);
      const share = signals.slice(part * SIGNALS_PER_FRAME, (part + 1) * SIGNALS_PER_FRAME);
      yield encodeFrame(vinOf(car), txid, at + (part * SECOND) / FRAMES_PER_CAR, share);
    }
  }
}
