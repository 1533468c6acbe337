import type { Micros } from '../time.js';
import { type Calibration, NO_CALIBRATION } from './battery.js';
import { type Car, UNKNOWN_CAR } from './car.js';
import type { Charge } from './charge.js';
import type { Drive } from './drive.js';
import type { Frame } from './frame.js';
import type { Anchor, Gap } from './gap.js';
import type { SettledRecord, TimelineRecord } from './records.js';
import type { Stretch } from './stretches.js';
import type { Thresholds } from './thresholds.js';

/**
 * All that the rules remember. Plain JSON of bounded size, with no totals beyond the unsettled records, so that
 * two runs over slightly different pasts soon hold equal states.
 */
export type TimelineState = {
  /** The time of the last frame. */
  at: Micros | null;
  car: Car;
  calibration: Calibration;
  anchor: Anchor | null;
  /** Each of these three is open, or has ended and waits for its last readings. */
  drive: Drive | null;
  charge: Charge | null;
  gap: Gap | null;
  lastChargeEndedAt: Micros | null;
  /** What the vehicle is when it neither drives nor charges. */
  rest: Stretch | null;
  /** The unsettled vehicle states, oldest first. */
  stretches: Stretch[];
};

export function initialState(): TimelineState {
  return structuredClone({
    at: null,
    car: UNKNOWN_CAR,
    calibration: NO_CALIBRATION,
    anchor: null,
    drive: null,
    charge: null,
    gap: null,
    lastChargeEndedAt: null,
    rest: null,
    stretches: [],
  });
}

/** What a rule works on. `state` is a private copy, which the rules change in place. */
export interface Moment {
  state: TimelineState;
  thresholds: Thresholds;
  now: Micros;
  settled: SettledRecord[];
}

/** A moment at which a frame arrives. `state.car` holds the frame already; `before` does not. */
export interface Step extends Moment {
  frame: Frame;
  before: Car;
}

export function emit({ settled, now }: Moment, record: TimelineRecord): void {
  settled.push({ record, settledAt: now });
}
