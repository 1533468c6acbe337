import { TESLAFI_SECONDS } from './teslafi.js';
import { TESLALOGGER_SECONDS } from './teslalogger.js';
import { TESLAMATE_SECONDS } from './teslamate.js';
import { TESSIE_SECONDS } from './tessie.js';

// How far an imported record may lie from the streamed one. Each bound follows from what the two sources keep,
// and none from a result: do not widen one to pass.

export interface Precision {
  /** The most seconds between two rows of a car that is parked or asleep, that drives, and that charges. */
  seconds: { parked: number; driving: number; charging: number };
  /** The error of one odometer reading. */
  odometerM: number;
  /** What tells a charge's energy: the counter from before its start, from its first row, or the battery's gauge. */
  added: 'counter' | 'counter from the first row' | 'gauge';
}

export const PRECISION = {
  teslamate: {
    seconds: { ...TESLAMATE_SECONDS, parked: TESLAMATE_SECONDS.resting },
    odometerM: 0.001,
    added: 'counter from the first row',
  },
  teslafi: {
    seconds: { parked: TESLAFI_SECONDS, driving: TESLAFI_SECONDS, charging: TESLAFI_SECONDS },
    odometerM: 0.001,
    added: 'counter',
  },
  tessie: {
    seconds: { ...TESSIE_SECONDS, parked: TESSIE_SECONDS.otherwise, charging: TESSIE_SECONDS.otherwise },
    // Single precision has steps of 3.9 m at 42,000 km, and the eighth digit is rounded.
    odometerM: 3,
    added: 'gauge',
  },
  teslalogger: {
    seconds: { ...TESLALOGGER_SECONDS, parked: TESLALOGGER_SECONDS.otherwise },
    odometerM: 0.001,
    added: 'counter from the first row',
  },
} satisfies Record<string, Precision>;

/** The stream tells of a gear or a charge within a second, and a file may drop the fraction of one. */
const CLOCK_S = 2;
/** The stream sends a position once it has moved 10 m, and single precision has steps of under 1 m. */
const PLACE_M = 11;
/** Levels are whole percents. The stream's is up to 30 s old, in which a parked car loses under 0.1. */
const LEVEL = 0.6;
const WH_PER_POINT = 750;
/** Counters and the energy gauge have steps of 10 Wh, and a difference takes two readings. */
const COUNTER_WH = 20;
/** A parked car with its climate on. */
const PARKED_W = 3000;
/** The range has steps of 0.1 mi, or 23 Wh. Until the first charge it is valued at 150 Wh/km, and this car's is 140. */
const RANGE = { wh: 46, share: 0.08 };
/** A fast charge tapers by up to a tenth a minute. Files give whole kilowatts, and the stream tenths. */
const POWER = { w: 550, taperPerSecond: 0.1 / 60 };

const wh = (watts: number, seconds: number): number => (watts * seconds) / 3600;

export function driveBounds({ seconds, odometerM }: Precision, usedWh: number) {
  // Before its first row, a car can reach 120 km/h (330 Wh) and hold it (25 kW).
  const unseenWh = 330 + wh(25_000, seconds.parked);
  return {
    start_s: seconds.parked + CLOCK_S,
    end_s: seconds.driving + CLOCK_S,
    // Every file has the odometer and the position of the parked car, before the drive and after it.
    distance_m: 2 * odometerM + 1,
    start_place_m: PLACE_M,
    end_place_m: PLACE_M,
    start_level: LEVEL + unseenWh / WH_PER_POINT,
    end_level: LEVEL,
    used_wh: unseenWh + RANGE.wh + RANGE.share * usedWh,
  };
}

export function chargeBounds({ seconds, added }: Precision, peakW: number, fast: boolean) {
  const unseenWh = wh(peakW, seconds.parked);
  const missedWh = {
    counter: 0,
    'counter from the first row': unseenWh,
    gauge: wh(PARKED_W, seconds.parked + seconds.charging),
  };
  return {
    start_s: seconds.parked + CLOCK_S,
    end_s: seconds.charging + CLOCK_S,
    place_m: PLACE_M,
    start_level: LEVEL + unseenWh / WH_PER_POINT,
    end_level: LEVEL,
    added_wh: COUNTER_WH + missedWh[added],
    peak_w: POWER.w + (fast ? peakW * POWER.taperPerSecond * seconds.parked : 0),
  };
}
