import { distanceBetween } from '../../../../../domain/geometry.js';
import { isBelieved, judgeOdometer, type Trail } from '../../../../../domain/motion/index.js';
import type { Coordinates, Sample } from '../../../../../domain/signals/index.js';
import { asCoordinates, asNumber, asText, isInGear } from '../../../../../domain/signals/readings.js';
import { HOUR, MINUTE, type Micros, SECOND } from '../../../../../domain/time.js';
import { type Follower, frame } from './changes.js';
import type { Readings } from './readings.js';

// The rows lie half a minute apart, so they miss the gear of a short move, and their odometer can trail the car.
// Taken as they stand, that distance would be gaps. Here each rise of the odometer is put inside a drive, unless
// it is too long for the rows around it to vouch for.

/** Rows of a car that drives lie no further apart. */
const STEP: Micros = 2 * MINUTE;
/** A car in gear that has no news for longer was parked, unless the odometer shows that it drove on. */
const SILENCE: Micros = 10 * MINUTE;
const LONGEST_DRIVEN_HOLE: Micros = HOUR;
/** A mean speed that leaves no time for a stay. It also times the stretches that no row shows. */
const TOWN_MPS = 8;
const SAME_PLACE_M = 50;
/** Less is the odometer's rounding. */
const LEAST_MOVE_M = 10;
/** The most that the odometer trails by, that a move between two rows in P is, and that a drive's unseen end is. */
const LATE_M = 1_000;
const SHORT_MOVE_M = 5_000;
const UNSEEN_END_M = 20_000;

interface Fix {
  ts: Micros;
  gear: string | null;
  speed: number | null;
  odometer: number | undefined;
  place: Coordinates | undefined;
}

/** From one row with news to the next. */
interface Leg {
  from: Fix;
  to: Fix;
  /** When the car was last known to be as in `from`. */
  since: Micros;
  metres: number;
}

const isTogether = (a: Fix, b: Fix): boolean =>
  !a.place || !b.place || distanceBetween(a.place, b.place) <= SAME_PLACE_M;

const repeats = (a: Fix, b: Fix): boolean =>
  a.gear === b.gear && a.speed === b.speed && a.odometer === b.odometer && isTogether(a, b);

const timeFor = (metres: number, speed: number | null): Micros =>
  Math.ceil(Math.max(1, metres / Math.max(TOWN_MPS, speed ?? 0))) * SECOND;

const driving = ({ ts, gear, speed, odometer, place }: Fix): Sample[] =>
  frame(ts, {
    Gear: isInGear(gear) ? gear : 'D',
    VehicleSpeed: speed,
    Odometer: odometer,
    Location: place && { ...place },
  });

/** A speed in P is left over from the drive. */
const parked = ({ ts, odometer, place }: Fix): Sample[] =>
  frame(ts, { Gear: 'P', VehicleSpeed: null, Odometer: odometer, Location: place && { ...place } });

/** Keeps a drive open through a hole. */
function drivingOn(from: Micros, to: Micros): Sample[] {
  const samples: Sample[] = [];
  for (let ts = from + SILENCE; ts < to; ts += SILENCE) samples.push(...frame(ts, { Gear: 'D' }));
  return samples;
}

/** Follows the driving file. */
export class Driving implements Follower {
  /** The last row with news, whether the car moved in it, and when it was last repeated. */
  private last: { fix: Fix; moving: boolean; seenAt: Micros } | undefined;
  /** The end of the last drive. It is held back while a late odometer reading may still belong to it. */
  private stop: { fix: Fix; trails: boolean; lateM: number } | undefined;
  private trail: Trail<number> | null = null;
  private firstM: number | undefined;
  /** The odometer up to which the distance has been placed. */
  private placedM: number | undefined;

  /** How far the odometer rose. */
  get distanceM(): number | null {
    return this.trail && this.firstM !== undefined ? Math.max(0, this.trail.last.value - this.firstM) : null;
  }

  take(ts: Micros, readings: Readings): Sample[] {
    const fix: Fix = {
      ts,
      gear: asText(readings.Gear),
      speed: asNumber(readings.VehicleSpeed),
      odometer: asNumber(readings.Odometer) || undefined,
      place: asCoordinates(readings.Location) ?? undefined,
    };
    const { last } = this;
    if (last && repeats(last.fix, fix)) {
      last.seenAt = ts;
      return [];
    }
    const metres = this.riseTo(fix);
    const rolls = Boolean(fix.speed);
    // The gear can be late too: a car that was in P and turns up elsewhere at speed is under way.
    const leaves = rolls && metres >= LEAST_MOVE_M && last?.fix.gear === 'P' && !isTogether(last.fix, fix);
    const moving = isInGear(fix.gear) || (fix.gear === null && rolls) || leaves;
    this.last = { fix, moving, seenAt: ts };
    if (!last) return moving ? driving(fix) : parked(fix);

    const isStale = last.moving && last.seenAt - last.fix.ts > SILENCE;
    // A reading that repeats in gear may be old.
    const to = moving && fix.odometer === last.fix.odometer ? { ...fix, odometer: undefined } : fix;
    const leg = { from: last.fix, to, since: isStale ? last.fix.ts : last.seenAt, metres };
    return last.moving ? this.afterDriving(leg, moving) : this.afterParking(leg, moving);
  }

  end(): Sample[] {
    const { last } = this;
    return last?.moving ? parked({ ...last.fix, ts: last.fix.ts + SECOND }) : this.releaseStop();
  }

  /** A reading that the timeline will not believe is no rise. */
  private riseTo({ ts, odometer }: Fix): number {
    if (odometer === undefined) return 0;
    const { verdict, trail } = judgeOdometer(this.trail, { value: odometer, at: ts });
    this.trail = trail;
    if (!isBelieved(verdict)) return 0;
    this.firstM = Math.min(odometer, this.firstM ?? odometer);
    const metres = odometer - (this.placedM ?? odometer);
    this.placedM = odometer;
    return Math.max(0, metres);
  }

  private releaseStop(): Sample[] {
    const { stop } = this;
    this.stop = undefined;
    return stop ? parked(stop.fix) : [];
  }

  private afterDriving({ from, to, since, metres }: Leg, moving: boolean): Sample[] {
    const span = to.ts - since;
    const droveThrough = span <= LONGEST_DRIVEN_HOLE && metres >= (span / SECOND) * TOWN_MPS;
    if (moving && (span <= SILENCE || droveThrough)) return [...drivingOn(from.ts, to.ts), ...driving(to)];

    // What a car that is found standing has covered is the end of this drive. Otherwise it starts the next.
    const arrived = (!moving || !to.speed) && (metres <= UNSEEN_END_M || droveThrough);
    if (!arrived)
      return [...parked({ ...from, ts: from.ts + SECOND }), ...(moving ? driving(to) : parked(to))];

    const seen = !moving && span <= (metres < LEAST_MOVE_M ? SILENCE : STEP);
    const ts = seen ? to.ts : Math.min(moving ? to.ts - MINUTE : to.ts, since + timeFor(metres, from.speed));
    const fix = { ...to, ts, odometer: to.odometer ?? from.odometer };
    this.stop = { fix, trails: metres === 0 && Boolean(from.speed), lateM: 0 };
    return [...drivingOn(from.ts, ts), ...(moving ? [...this.releaseStop(), ...driving(to)] : [])];
  }

  private afterParking({ from, to, since, metres }: Leg, moving: boolean): Sample[] {
    const { stop } = this;
    const stayed = isTogether(from, to) || metres < LEAST_MOVE_M;
    const isLate =
      stop && stop.lateM + metres <= LATE_M && (moving ? stayed && !to.speed : stayed || stop.trails);
    if (isLate && metres > 0) {
      const place = stayed ? stop.fix.place : to.place;
      this.stop = {
        fix: { ...stop.fix, odometer: to.odometer, place },
        trails: false,
        lateM: stop.lateM + metres,
      };
    }
    if (moving) return [...this.releaseStop(), ...driving(to)];
    if (isLate) return parked({ ...to, odometer: undefined });
    if (metres < LEAST_MOVE_M) {
      // It is left for the next move.
      if (this.placedM !== undefined) this.placedM -= metres;
      return parked(metres > 0 ? { ...to, odometer: undefined } : to);
    }

    const span = to.ts - since;
    if (metres > SHORT_MOVE_M && span > SILENCE) return [...this.releaseStop(), ...parked(to)];
    const earliest = since + Math.min(SECOND, Math.ceil(span / 2));
    const leftAt = span <= STEP ? earliest : Math.max(earliest, to.ts - timeFor(metres, null));
    const samples = [...this.releaseStop(), ...frame(leftAt, { Gear: 'D' })];
    this.stop = { fix: to, trails: false, lateM: 0 };
    return samples;
  }
}
