import type { Trail } from '../motion/index.js';
import type { Coordinates } from '../signals/types.js';
import type { Micros } from '../time.js';
import { type Calibration, NO_CALIBRATION, type StoredEnergy } from './battery.js';
import { type Car, type Charger, UNKNOWN_CAR } from './car.js';
import type { Counter } from './counter.js';
import type { Frame, Gear } from './frame.js';
import type { Integral } from './integral.js';
import type { GapRecord, SettledRecord, TimelineRecord, VehicleState } from './records.js';
import type { Snapshot } from './snapshot.js';
import type { Thresholds } from './thresholds.js';

export type Drive = {
  startedAt: Micros;
  endedAt: Micros | null;
  movedAt: Micros;
  /** What the car last said about its gear during this drive. */
  gear: 'engaged' | 'null' | 'unheard';
  /** The odometer of `start` is null until the drive's first reading. */
  start: Snapshot;
  end: Snapshot;
  /** What lies between the anchor and the first reading, if the drive was not seen from its start. */
  unseen: 'driven' | 'gap' | null;
  trackM: number;
  /** When the odometer last rose, and the track until then. */
  read: { at: Micros; trackM: number } | null;
  maxSpeedMps: number | null;
  /** Pack power has been reported during this drive. */
  metered: boolean;
  power: Integral;
  regen: Integral;
  poweredAt: Micros | null;
  /** Time in motion between readings of power that lie too far apart to show braking. */
  coarse: Micros;
  /** Time for which the power is a guess. */
  blind: Micros;
  /** Energy of charges that were inferred inside the drive. */
  chargedWh: number;
  outsideTemp: Integral;
};

/** A drive that has ended, and whose last odometer reading may be still to come. */
export type HeldDrive = {
  drive: Drive;
  endedAt: Micros;
  calibration: Calibration;
  /** The odometer at its start. */
  fromM: number;
  /** The most that it can have gone beyond its distance so far, and how much of that its track shows. */
  mostM: number;
  seenM: number;
  /** It had a fix at its end. */
  located: boolean;
};

export type Charge = {
  startedAt: Micros;
  endedAt: Micros | null;
  /** The last sign of charging. */
  activeAt: Micros;
  /** The car says that it is charging. Otherwise the power decides. */
  declared: boolean;
  /** False while the charger runs but nothing shows that the pack gets any of it. */
  confirmed: boolean;
  /** What the pack current has shown: inflow at some time, never any, or nothing at all. */
  pack: 'filling' | 'idle' | 'unheard';
  start: Snapshot;
  /** Its place and odometer are the charger's. */
  end: Snapshot;
  added: Counter;
  drawn: Counter;
  peakW: number;
  sawFastCharger: boolean;
  sawAc: boolean;
  sawDc: boolean;
  acPower: Integral;
  packPower: Integral;
  outsideTemp: Integral;
  /** How it stood before the frame that ended it, which may yet prove stale. */
  beforeEnd: ChargeMark | null;
  /** It was given up `at` this time, and the car had said nothing of its end since `heardAt`. */
  cutOff: { heardAt: Micros; at: Micros } | null;
  /** Its last long silence, in which energy can have flowed `until` some time. */
  silence: { mark: ChargeMark; to: Micros; until: Micros } | null;
};

/** A charge at one instant, to measure on from. */
export type ChargeMark = Pick<Charge, 'added' | 'drawn' | 'acPower' | 'packPower' | 'end'> & {
  at: Micros;
  charger: Charger;
  intoPackW: number | null;
};

/** A gear and a speed that the car repeats while it stands at a charger. */
export type StaleMotion = { gear: Gear | null; speedMps: number | null; where: Snapshot };

/** What may be a charge, with the car as it would be if it stood, and the drive as it was when it began. */
export type Unannounced = { charge: Charge; car: Car; drive: Drive | null; motion: StaleMotion | null };

/** A silence that has just ended, and may have hidden a charge. */
export type Absence = {
  from: Micros;
  to: Micros;
  lost: Snapshot;
  lostCounters: (number | null)[];
  foundAt: Coordinates | null;
  foundOdometerM: number | null;
  inDrive: boolean;
  /** The cable was out before and after, and no counter has moved. */
  unplugged: boolean;
  /** The counter was read again, and still shows the last charge. */
  counterStood?: boolean;
  gain: (StoredEnergy & { startedAt: Micros; start: Snapshot; end: Snapshot }) | null;
};

/**
 * The point up to which the odometer is accounted for, and the car as last heard there. Every drive and gap starts
 * at the anchor's odometer and moves it on, which is why together they equal the odometer.
 */
export type Anchor = { at: Micros; parked: boolean; snapshot: Snapshot };

/** Distance beyond the anchor, seen outside any drive. */
export type Gap = { endedAt: Micros; end: Snapshot };

/** The charges of one plug-in, as far as they are settled. */
type Visit = {
  /** The start of the first, and of the latest. */
  since: Micros;
  latestAt: Micros;
  /** The end of the latest. */
  until: Micros;
  place: Coordinates | null;
  /** The first sign, after the latest began, that the cable was out. */
  leftAt: Micros | null;
};

/** A charge settles after its end, so signs of the cable are kept by their time. */
export type Plug = { visit: Visit | null; outAt: Micros | null };

/** A vehicle state, which lasts until the next one starts. */
export type Stretch = { state: VehicleState; since: Micros };

/** `offlineAt` is when a sleep that was only presumed ends, unless the car is heard of first. */
export type Rest = Stretch & { offlineAt?: Micros };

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
  /** What the judges of fixes and of odometer readings remember. */
  fixes: Trail<Coordinates> | null;
  odometers: Trail<number> | null;
  /** The last drive or gap, while a later odometer reading can still change its distance. */
  heldDrive: HeldDrive | null;
  heldGap: GapRecord | null;
  /** Each of these three is open, or has ended and waits for its last readings. */
  drive: Drive | null;
  charge: Charge | null;
  gap: Gap | null;
  lastChargeEndedAt: Micros | null;
  plug: Plug;
  unannounced: Unannounced | null;
  staleMotion: StaleMotion | null;
  absence: Absence | null;
  /** What the vehicle is when it neither drives nor charges. */
  rest: Rest | null;
  /** The unsettled vehicle states, oldest first. */
  stretches: Stretch[];
};

export function initialState(): TimelineState {
  return structuredClone({
    at: null,
    car: UNKNOWN_CAR,
    calibration: NO_CALIBRATION,
    anchor: null,
    fixes: null,
    odometers: null,
    heldDrive: null,
    heldGap: null,
    drive: null,
    charge: null,
    gap: null,
    lastChargeEndedAt: null,
    plug: { visit: null, outAt: null },
    unannounced: null,
    staleMotion: null,
    absence: null,
    rest: null,
    stretches: [],
  });
}

/** Reads a stored state, which earlier rules may have written. */
export function resumeState(json: string): TimelineState {
  const [fresh, stored]: [TimelineState, TimelineState] = [initialState(), JSON.parse(json)];
  const { drive } = stored;
  if (drive)
    Object.assign(drive, {
      read: drive.read ?? null,
      poweredAt: drive.poweredAt ?? null,
      coarse: drive.coarse ?? 0,
    });
  const ending = { beforeEnd: null, cutOff: null, silence: null };
  return {
    ...fresh,
    ...stored,
    car: { ...fresh.car, ...{ statedAcW: stored.car?.acW ?? null }, ...stored.car },
    charge: stored.charge ? { ...ending, ...stored.charge } : null,
  };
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
