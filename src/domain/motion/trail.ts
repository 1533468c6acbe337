import { type Micros, SECOND } from '../time.js';

export type Reading<T = number> = { value: T; at: Micros };

/** Readings that agree with each other. */
export type Run<T> = { first: Reading<T>; last: Reading<T>; count: number };

/** What a judge remembers of one field. Plain JSON. */
export type Trail<T> = {
  /** The newest reading that is believed. */
  last: Reading<T>;
  /** The believed readings since a leap from `base`, or since the very first, while they may yet prove wild. */
  trial: (Run<T> & { base: Reading<T> | null }) | null;
  /** The latest refused readings. If they go on, the car really is there. */
  rival: Run<T> | null;
};

/**
 * `believed` continues the trail and `leapt` starts a trial. `refused` joins or starts the rival, and `ignored`
 * changes nothing. `returned` shows that the readings on trial were wild. With `moved` the rival has won, and
 * with `overturned` it has also shown that they were.
 */
export type Verdict = 'believed' | 'leapt' | 'refused' | 'ignored' | 'returned' | 'moved' | 'overturned';
export type Judgement<T> = { verdict: Verdict; trail: Trail<T> };
export type Judge<T> = (trail: Trail<T> | null, reading: Reading<T>) => Judgement<T>;

/** How one field can change. */
export interface Physics<T> {
  metres(from: T, to: T): number;
  follows(earlier: Reading<T>, later: Reading<T>): boolean;
}

/** Faster than any car. */
export const IMPOSSIBLE_SPEED_MPS = 100;
/** A step that is possible, but longer than this, is believed on trial. */
const LEAP_M = 1_000;
/** Wild readings come alone, or up to this many in a row. */
const FEW = 5;
/** Reached by two readings five minutes apart, four a minute apart, or seven at the stream's ten seconds. */
const PERSISTENCE: Micros = 300 * SECOND;

export function isBelieved(verdict: Verdict): boolean {
  return verdict !== 'refused' && verdict !== 'ignored';
}

function persists<T>({ first, last, count }: Run<T>): boolean {
  return (count - 1) * (last.at - first.at) >= PERSISTENCE;
}

function extended<T>(run: Run<T> | null, last: Reading<T>): Run<T> {
  return { first: run?.first ?? last, last, count: (run?.count ?? 0) + 1 };
}

function onTrial<T>(run: Run<T>, base: Reading<T> | null, rival: Run<T> | null = null): Trail<T> {
  return { last: run.last, trial: { ...run, base }, rival };
}

function continued<T>({ metres }: Physics<T>, { last, trial }: Trail<T>, reading: Reading<T>): Judgement<T> {
  if (metres(last.value, reading.value) > LEAP_M)
    return { verdict: 'leapt', trail: onTrial(extended(null, reading), last) };
  const run = trial && extended(trial, reading);
  const proven = !run || (persists(run) && (run.count > FEW || metres(run.first.value, reading.value) > 100));
  const trail = proven ? { last: reading, trial: null, rival: null } : onTrial(run, trial.base);
  return { verdict: 'believed', trail };
}

/** Weighs a reading, no older than the trail, against those before it. */
export function weigh<T>(physics: Physics<T>, trail: Trail<T> | null, reading: Reading<T>): Judgement<T> {
  if (!trail) return { verdict: 'leapt', trail: onTrial(extended(null, reading), null) };
  const { metres, follows } = physics;
  const { last, trial, rival } = trail;
  const away = (from: Reading<T>): number => metres(from.value, reading.value);
  const joined = rival && follows(rival.last, reading) ? rival : null;
  // Time alone brings any place within reach, so a reading goes with the nearer of the two.
  if (follows(last, reading) && !(joined && away(joined.last) < away(last)))
    return continued(physics, trail, reading);

  const run = extended(joined, reading);
  const base = trial?.base ?? null;
  if (trial && (!base || follows(base, reading))) {
    const beaten = { first: trial.first, last, count: trial.count };
    if (base && !joined && away(base) < metres(base.value, last.value))
      return { verdict: 'returned', trail: onTrial(run, base, beaten) };
    if (run.count > Math.max(base ? 1 : 2, trial.count))
      return { verdict: 'overturned', trail: onTrial(run, base, beaten) };
  }
  if (persists(run)) return { verdict: 'moved', trail: onTrial(run, last) };
  return { verdict: 'refused', trail: { last, trial, rival: run } };
}

/**
 * The times of the readings, given in order of time, that are wild in the light of them all. One that is stuck
 * is not weighed, and shares the fate of the reading that it repeats.
 */
export function wildAmong<T>(
  judge: Judge<T>,
  readings: readonly Reading<T>[],
  isStuck: (trail: Trail<T> | null, reading: Reading<T>) => boolean,
): Set<Micros> {
  const wild = new Set<Micros>();
  let trail: Trail<T> | null = null;
  let tried: Micros[] = [];
  let refused: Micros[] = [];
  for (const reading of readings) {
    if (isStuck(trail, reading)) {
      tried.push(reading.at);
      continue;
    }
    const judged: Judgement<T> = judge(trail, reading);
    const { verdict } = judged;
    trail = judged.trail;
    if (!isBelieved(verdict)) wild.add(reading.at);
    if (verdict === 'ignored') continue;
    if (verdict === 'refused') {
      if (trail.rival?.count === 1) refused = [];
      refused.push(reading.at);
      continue;
    }
    if (verdict !== 'believed') {
      const won = verdict === 'moved' || verdict === 'overturned' ? refused : [];
      refused = verdict === 'returned' || verdict === 'overturned' ? tried : [];
      for (const at of refused) wild.add(at);
      for (const at of won) wild.delete(at);
      tried = won;
    }
    tried.push(reading.at);
  }
  return wild;
}
