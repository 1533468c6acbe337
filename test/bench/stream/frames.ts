import { SECOND } from '../../../src/domain/time.js';
import { encodeFrame } from '../../../src/simulator/tesla/frames.js';
import { CARS, report, type Stretch, vinOf } from '../ingest/fleet.js';

/** A car gathers its changes for half a second. */
const FRAMES_PER_CAR = 2;
export const FRAMES_PER_SECOND = CARS * FRAMES_PER_CAR;

/** The signals in each of a second's frames. */
export type Sizes = readonly [number, number];
/** 482 recorded frames of real cars hold 1.48 signals on average. */
export const AS_RECORDED: Sizes = [1, 2];
/** All ten readings of a car, every second. */
export const FULL: Sizes = [5, 5];

/** The readings of the ingest benchmark as frames, in order of time. The cars take turns. */
export function* frames(
  { epochMs, from, seconds }: Omit<Stretch, 'base'>,
  sizes: Sizes,
): Generator<Uint8Array> {
  for (let turn = from * FRAMES_PER_CAR; turn < (from + seconds) * FRAMES_PER_CAR; turn++) {
    const part = turn % FRAMES_PER_CAR;
    const txid = `78ae54a58800468194dc95-${String(turn).padStart(9, '0')}`;
    for (let car = 0; car < CARS; car++) {
      const { at, signals } = report(car, Math.floor(turn / FRAMES_PER_CAR), epochMs);
      // The readings take turns, so that small frames still carry every field.
      const first =
        (Math.floor(turn / FRAMES_PER_CAR) * (sizes[0] + sizes[1]) + part * sizes[0]) % signals.length;
      const share = [...signals, ...signals].slice(first, first + sizes[part]);
      yield encodeFrame(vinOf(car), txid, at + (part * SECOND) / FRAMES_PER_CAR, share);
    }
  }
}
