import type { Coordinates } from '../../domain/signals/index.js';
import { formatTimestamp, MINUTE, type Micros } from '../../domain/time.js';
import type { ModelName } from './models.js';
import type { PlaceName, Waypoint } from './roads.js';

export const METRES_PER_MILE = 1609.344;
const IDLE_BEFORE_SLEEP: Micros = 15 * MINUTE;

export type Routine = 'commuter' | 'hour-a-day' | 'errands' | 'idle';
export type Connectivity = 'online' | 'asleep' | 'offline';
export type Value = string | number | boolean | null | Coordinates | Record<string, boolean>;

/** A reading as the stream sends it, in Tesla's units. */
export interface CarSignal {
  vin: string;
  field: string;
  value: Value;
  ts: string;
}

/** Where the pack's energy goes. All that a parked car draws while Sentry or climate keeps it awake is theirs. */
export type Cause = 'driving' | 'climate' | 'sentry' | 'standby' | 'exported';

/** In Wh. Driving is net of regeneration, and the charging loss never reached the pack. */
export type EnergyTruth = Record<Cause | 'added' | 'chargingLoss', number>;

export const NO_ENERGY: Readonly<EnergyTruth> = {
  driving: 0,
  climate: 0,
  sentry: 0,
  standby: 0,
  exported: 0,
  added: 0,
  chargingLoss: 0,
};

/** What really happened. Drives and charges are listed once they have ended. */
export interface Truth {
  drives: { from: Micros; to: Micros; distanceM: number }[];
  charges: { from: Micros; to: Micros; type: 'ac' | 'dc'; addedWh: number; lostWh: number }[];
  energyWh: EnergyTruth;
  odometerM: number;
  asleepMicros: Micros;
}

export interface Trip {
  startedAt: Micros;
  destination: PlaceName | null;
  path: Waypoint[];
  /** The index of the waypoint last passed, and the metres since. */
  leg: number;
  intoLegM: number;
  lengthM: number;
  coveredM: number;
  speedMps: number;
  /** Today's traffic, as a share of the speed limit. */
  pace: number;
}

interface Errand {
  at: Micros;
  to: PlaceName;
}

interface Update {
  version: string;
  status: 'downloading' | 'available' | 'scheduled' | 'installing';
  /** When the next stage begins. */
  until: Micros;
}

export type ScheduleKind = 'charge' | 'precondition';
/** As `vehicle_data` lists it. */
export type Schedule = Record<string, unknown>;

/** All of a car, as plain JSON, so that it can be saved and resumed. */
export interface CarState {
  vin: string;
  model: ModelName;
  routine: Routine;
  signingRequired: boolean;
  home: PlaceName;
  work: PlaceName;
  timezone?: string;
  acTaper?: boolean;
  plugsInBelowPercent?: number;
  /** With the date, it seeds each day anew. */
  daySeed?: number;
  random: number;
  bornAt: Micros;
  now: Micros;
  /** The time up to which the physics have been worked out. */
  steppedAt: Micros;
  connectivity: Connectivity;
  awakeUntil: Micros;
  wakeAt: Micros | null;
  values: Record<string, Value>;
  sent: Record<string, { value: Value; at: Micros }>;
  outbox: CarSignal[];
  place: PlaceName | null;
  /** From where the car is parked to the highway. */
  wayOut: Waypoint[];
  parkedAt: Micros;
  /** When the driver, having parked, shuts the door and walks away. */
  leaveAt: Micros | null;
  trip: Trip | null;
  errands: Errand[];
  planAt: Micros;
  /** The state of charge, from 0 to 1. */
  level: number;
  /** The capacity of a pack that replaced the model's own. */
  packKwh?: number;
  /** What Powershare gives out. */
  sharedKw?: number;
  drawKw: number;
  usedKwh: number;
  regainedKwh: number;
  cabinC: number;
  motorC: number;
  packC: number;
  tiresBar: number[];
  cable: { type: 'ac' | 'dc'; addedKwh: number; drawnKwh: number } | null;
  charge: { startedAt: Micros; kw: number; addedKwh: number } | null;
  update: Update | null;
  nextUpdateAt: Micros;
  track: number;
  pins: { speedLimit: string | null; parental?: string | null };
  schedules?: Partial<Record<ScheduleKind, Schedule[]>>;
  /** The next start or end of any charge schedule. */
  scheduleDueAt?: Micros | null;
  truth: Truth;
}

/** From 0 up to 1 (mulberry32). Its state is one number, which is saved with the car. */
export function random(car: Pick<CarState, 'random'>): number {
  car.random = (car.random + 0x6d2b79f5) | 0;
  let mixed = Math.imul(car.random ^ (car.random >>> 15), car.random | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

export function between(car: Pick<CarState, 'random'>, low: number, high: number): number {
  return low + random(car) * (high - low);
}

export function round(value: number, decimals = 0): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals + 0;
}

export function stayAwake(car: CarState): void {
  car.awakeUntil = car.now + IDLE_BEFORE_SLEEP;
}

function isSame(a: Value, b: Value): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}

/** Changes readings, and streams those that differ from what was last sent. */
export function report(car: CarState, readings: Record<string, Value>): undefined {
  let ts: string | undefined;
  for (const field in readings) {
    const value = readings[field] ?? null;
    car.values[field] = value;
    if (car.connectivity !== 'online' && field !== 'Connectivity') continue;
    const last = car.sent[field];
    if (last && isSame(last.value, value)) continue;
    // Two values of a field in one instant would be taken for duplicates.
    const at = last && last.at >= car.now ? last.at + 1 : car.now;
    car.sent[field] = { value, at };
    ts ??= formatTimestamp(car.now);
    car.outbox.push({ vin: car.vin, field, value, ts: at === car.now ? ts : formatTimestamp(at) });
  }
}

export function setConnectivity(car: CarState, connectivity: Connectivity): void {
  car.connectivity = connectivity;
  car.wakeAt = null;
  report(car, { Connectivity: connectivity });
  if (connectivity === 'online') report(car, car.values);
}

export function wakeUp(car: CarState): void {
  if (car.connectivity !== 'online') setConnectivity(car, 'online');
  stayAwake(car);
}

export function numberOf(car: CarState, field: string): number {
  return Number(car.values[field]);
}
