import type { Coordinates } from '../../signals/types.js';
import type { Flow } from '../../tariffs/curve.js';
import type { PricePeriod } from '../../tariffs/periods.js';
import type { Micros } from '../../time.js';
import type { SolarMemory, SolarReading } from '../solar.js';
import type { ChargingModel, Plan, Window } from '../types.js';

export const PHASES = [
  'off',
  'away',
  'unplugged',
  'waiting',
  'charging',
  'solar',
  'minimum',
  'overridden',
  'done',
] as const;
export type Phase = (typeof PHASES)[number];

export const PROBLEMS = [
  'not_started',
  'at_risk',
  'stopped',
  'no_schedule',
  'command_failed',
  'no_data',
  'no_prices',
  'budget',
  'suspended',
  'no_right',
  'not_undone',
] as const;

export interface Problem {
  code: (typeof PROBLEMS)[number];
  message: string;
}

export interface Goal {
  targetLevel: number;
  minLevel: number;
  /** HH:MM. */
  readyBy: string;
  weekdays: number[] | null;
  /** The owner's. Schedules go by `carZoneOf`. */
  zone: string;
  margin: Micros;
  solar: boolean;
}

export type CarState = 'unplugged' | 'no_power' | 'stopped' | 'charging' | 'complete';

export interface Reading {
  value: number;
  at: Micros;
}

/** What was last heard, which may be long ago. */
export interface Car {
  state: CarState;
  /** When it said so. */
  since: Micros;
  /** When it last said anything. */
  heardAt: Micros;
  position: Coordinates | null;
  odometerM: number | null;
  fastCharger: boolean;
  level: number | null;
  limit: Reading | null;
  /** The current that it asks for. */
  amps: Reading | null;
  /** The most that the charger offers. */
  maxAmps: number | null;
  chargingW: number | null;
}

/** A plan that is in force, and what planning it takes. */
export interface Task {
  goal: Goal;
  prices: readonly PricePeriod[];
  model: ChargingModel;
  windowFee: number;
  /** What the owner has just asked for. */
  asked: 'now' | 'plan' | null;
  surplus: SolarReading | null;
}

export interface Budget {
  leftUsd: number;
  /** How many other cars have a run, each with a reserve to keep. */
  otherRuns: number;
  monthLeft: Micros;
  /** USD apiece. */
  prices: { command: number; wake: number; data: number };
}

export interface Situation {
  now: Micros;
  car: Car;
  /** Null when the car is not on the cable at the place of a plan that is on. */
  task: Task | null;
  budget: Budget;
  /** Why nothing can be sent. */
  barred: 'suspended' | 'no_right' | null;
}

export type OnTask = Situation & { task: Task };

/** A window as a car is told it. The last has no end, so that the car charges until it is full. */
export interface Slot {
  from: Micros;
  to: Micros | null;
}

/** One of ours. Unless it is `sure`, the car may hold anything under its id, or nothing. */
export interface Schedule extends Slot {
  id: number;
  sure: boolean;
}

export interface Setting {
  /** The owner's value, which is restored. */
  before: number;
  set: number;
  sure: boolean;
  /** When we set it, until the car reports the new value. */
  sentAt: Micros | null;
}

/** Each can be sent twice without harm. */
export type Step =
  | { kind: 'read' | 'start' | 'stop' }
  | { kind: 'limit' | 'amps'; value: number }
  | { kind: 'schedule'; id: number; slot: Slot }
  | { kind: 'unschedule'; id: number };

/** The attempts at a kind of step since it last worked. */
export interface Tries {
  count: number;
  at: Micros;
  error: string | null;
  refused: boolean;
}

/** What is remembered of one stay on the cable. It is stored as JSON. */
export interface Run {
  startedAt: Micros;
  endedAt: Micros | null;
  spot: Coordinates;
  odometerM: number | null;

  goal: Goal;
  readyBy: Micros;
  /** The target was reached for this deadline. */
  met: boolean;
  windows: Window[];
  solar: SolarMemory | null;

  schedules: Schedule[];
  limit: Setting | null;
  amps: Setting | null;
  /** The car is not charging because of us. */
  paused: boolean;

  override: 'now' | 'started' | 'stopped' | null;
  ownLimit: boolean;
  ownAmps: boolean;
  /** The last stop that was not ours. Another after one that `counts` is final. */
  interruption: { at: Micros; counts: boolean } | null;

  seen: { state: CarState; at: Micros };
  /** A start or stop that the car has not yet been seen to follow. */
  order: { kind: 'start' | 'stop'; at: Micros; sure: boolean } | null;
  readAt: Micros | null;
  /** Since when it should be charging, and is not. */
  dueSince: Micros | null;

  /** The step that is being sent, and how many there have been. */
  pending: Step | null;
  sent: number;
  tries: Partial<Record<Step['kind'], Tries>>;
  told: Problem['code'][];
}

/** How things should be now. `steps.ts` gets there, as far as that is safe. */
export interface Wish {
  phase: Phase;
  /** Null when nothing is left to plan. */
  plan: Plan | null;
  /** Null leaves the car as it is. */
  charge: boolean | null;
  /** Null is the owner's current. */
  amps: number | null;
  /** When the car is to charge, even without us. */
  slots: Slot[];
  lookAgainAt?: Micros;
}

export interface Decision {
  /** To store before the step is sent. */
  run: Run;
  step: Step | null;
  /** Null when the run is over, and nothing more will be undone. */
  lookAgainAt: Micros | null;
  wish: Wish | null;
  /** What the car has taken from the sun since the last decision. To store with `run`. */
  solarFlow?: Flow | null;
  /** The gravest first. */
  problems: Problem[];
}
