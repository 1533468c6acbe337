import type { Flow } from '../tariffs/curve.js';
import { DAY, HOUR, MINUTE, type Micros, SECOND } from '../time.js';
import type { ChargingModel } from './types.js';

export interface SolarReading {
  /** Negative while the house draws from the grid. */
  exportW: number;
  at: Micros;
}

/** What one look leaves for the next. It is stored as JSON. */
export interface SolarMemory {
  at: Micros;
  /** Smoothed: what the house would export if the car took nothing. Null while it is not followed. */
  surplusW: number | null;
  /** The current that was asked for. Zero is a pause. */
  amps: number;
  changedAt: Micros | null;
  startedAt: Micros | null;
  /** Since when the surplus has spoken for a start, or for a pause. */
  leaningSince: Micros | null;
}

export interface SolarInput {
  now: Micros;
  reading: SolarReading | null;
  /** What the car takes at the wall. */
  chargingW: number;
  amps: number | null;
  charging: boolean;
  model: ChargingModel;
  /** A charge runs at no less, such as what the deadline calls for. */
  leastAmps?: number;
  memory: SolarMemory | null;
  /** What following the sun may spend until the month ends. */
  spareUsd: number;
  monthLeft: Micros;
}

export interface SolarStep {
  /** `stale` leaves the car to its plan: the readings have stopped, or there is no money to follow them. */
  want: 'stale' | 'pause' | { amps: number };
  memory: SolarMemory;
  /** Null while only a new reading can change the answer. */
  lookAgainAt: Micros | null;
}

export const STALE_AFTER: Micros = 5 * MINUTE;
/** Below this, cars differ in what they accept, and losses grow. */
export const LEAST_AMPS = 5;

const LOOK_EVERY = { sunny: MINUTE, dark: 4 * MINUTE };
/** The car, its report and the meter all need a moment to agree on a new current. */
const SETTLE: Micros = 45 * SECOND;
const SMOOTHING: Micros = 90 * SECOND;
const START_AFTER: Micros = 2 * MINUTE;
const PAUSE_AFTER = { least: 5 * MINUTE, most: 20 * MINUTE };
/** A running charge goes on while the sun covers this share of the least current. */
const HOLD_SHARE = 0.5;
const DEAD_BAND_AMPS = 0.75;

/** Tesla's price of one command. */
const STEP_USD = 0.001;
/** A wake, the current and the start, and the pause that follows with its schedule. */
const START_USD = 0.024;
const SHORTEST_STEP: Micros = 2 * MINUTE;
const SHORTEST_CYCLE: Micros = 15 * MINUTE;
/** The money is spread over this share of the time that is left, half for steps and half for starts. */
const SUNNY_SHARE = 1 / 4;

export const isFresh = (reading: SolarReading | null, now: Micros): reading is SolarReading =>
  reading !== null && now - reading.at < STALE_AFTER;

export const isFollowing = (memory: SolarMemory | null): boolean =>
  memory !== null && memory.surplusW !== null && memory.amps > 0;

/** The least time between two spendings of a kind. It grows as the money shrinks, which so never runs out. */
function paceOf(usd: number, { spareUsd, monthLeft }: SolarInput): Micros {
  return (usd / (spareUsd / 2)) * Math.max(monthLeft, DAY) * SUNNY_SHARE;
}

/** The longer a new start would have to wait, the longer a cloud is sat out. */
function patienceOf(input: SolarInput): Micros {
  return Math.max(PAUSE_AFTER.least, Math.min(PAUSE_AFTER.most, paceOf(START_USD, input) / 6));
}

function wattsPerAmpOf({ model, charging, chargingW, amps }: SolarInput): number {
  if (model.wattsPerAmp) return model.wattsPerAmp;
  return charging && amps && chargingW > 0 ? chargingW / amps : model.powerW / (model.maxAmps ?? 16);
}

function smooth(memory: SolarMemory, surplusW: number, now: Micros): number {
  if (memory.surplusW === null) return surplusW;
  return surplusW + (memory.surplusW - surplusW) * Math.exp((memory.at - now) / SMOOTHING);
}

/** The current for the surplus, with hysteresis, as far as the pace allows a change. */
function steer(input: SolarInput, memory: SolarMemory, surplusW: number): SolarMemory {
  const { now, model } = input;
  const wattsPerAmp = wattsPerAmpOf(input);
  const most = model.maxAmps ?? Math.round(model.powerW / wattsPerAmp);
  const least = Math.min(input.leastAmps ?? LEAST_AMPS, most);
  const covered = surplusW / wattsPerAmp;
  const fitting = Math.max(least, Math.min(most, Math.round(covered)));
  const paused = memory.amps === 0;
  const leaning = paused ? covered >= least : covered < least * HOLD_SHARE;
  const leaningSince = leaning ? (memory.leaningSince ?? now) : null;
  const kept = { ...memory, at: now, surplusW, leaningSince };
  const changeTo = (amps: number): SolarMemory => ({ ...kept, amps, changedAt: now });
  const passed = (since: Micros | null, span: Micros): boolean => since === null || now - since >= span;

  // A first look has no past to wait for.
  const first = memory.surplusW === null;
  if (leaning && (first || passed(leaningSince, paused ? START_AFTER : patienceOf(input)))) {
    if (!paused) return { ...changeTo(0), leaningSince: null };
    if (passed(memory.startedAt, Math.max(SHORTEST_CYCLE, paceOf(START_USD, input))))
      return { ...changeTo(fitting), startedAt: now, leaningSince: null };
  }
  if (!paused && memory.amps < least) return changeTo(fitting);
  if (paused || fitting === memory.amps || Math.abs(covered - memory.amps) < DEAD_BAND_AMPS) return kept;
  return passed(memory.changedAt, Math.max(SHORTEST_STEP, paceOf(STEP_USD, input)))
    ? changeTo(fitting)
    : kept;
}

/** After a gap the plan may have moved the current, so only the pace is remembered. */
function recall({ now, memory, charging, amps, model }: SolarInput): SolarMemory {
  if (memory && memory.surplusW !== null && now - memory.at < STALE_AFTER) return memory;
  return {
    at: now,
    surplusW: null,
    amps: charging ? (amps ?? model.maxAmps ?? LEAST_AMPS) : 0,
    changedAt: null,
    startedAt: memory?.startedAt ?? null,
    leaningSince: null,
  };
}

function nextLook({ now, reading, chargingW }: SolarInput): Micros | null {
  if (!isFresh(reading, now)) return null;
  const pause = reading.exportW + chargingW > 0 ? LOOK_EVERY.sunny : LOOK_EVERY.dark;
  return Math.min(now + pause, reading.at + STALE_AFTER);
}

/** Leaves the car to its plan, and goes on watching the meter. */
export function standBy(input: SolarInput): SolarStep {
  const memory = { ...recall(input), at: input.now, surplusW: null };
  return { want: 'stale', memory, lookAgainAt: nextLook(input) };
}

/** Says what the car should take of the house's surplus. The same answer twice asks for nothing new. */
export function followSurplus(input: SolarInput): SolarStep {
  const { now, reading } = input;
  if (!isFresh(reading, now) || input.spareUsd < START_USD) return standBy(input);
  const known = recall(input);
  const settled = known.changedAt === null || reading.at >= known.changedAt + SETTLE;
  const memory = settled
    ? steer(input, known, smooth(known, reading.exportW + input.chargingW, now))
    : { ...known, at: now };
  const want = memory.amps === 0 ? 'pause' : { amps: memory.amps };
  return { want, memory, lookAgainAt: nextLook(input) };
}

/** The part of the car's energy since `from` that the house did not import. Null when none is known to be. */
export function solarFlow(
  from: Micros,
  { now, reading, chargingW }: Pick<SolarInput, 'now' | 'reading' | 'chargingW'>,
): Flow | null {
  if (!isFresh(reading, now) || now <= from || now - from > STALE_AFTER) return null;
  const solarW = Math.min(chargingW, chargingW + reading.exportW);
  return solarW > 0 ? { from, to: now, wh: (solarW * (now - from)) / HOUR } : null;
}
