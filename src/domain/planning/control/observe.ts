import { isDeepStrictEqual } from 'node:util';
import { MINUTE, type Micros, SECOND } from '../../time.js';
import { nextDeadline, targetOf } from './run.js';
import { doubted } from './schedules.js';
import type { Car, OnTask, Reading, Run, Setting, Situation } from './types.js';
import { carZoneOf } from './zone.js';

/** A report this soon after a command may still be of how things were before it. */
const LAG: Micros = 10 * SECOND;
/** How far a car's clock and its reaction may be from a schedule's time. */
const SLACK: Micros = 2 * MINUTE;
/** After this, what the car does is no longer the answer to a command. */
const ORDER_LAPSES: Micros = 10 * MINUTE;
/** A full car may lose this many points before it is charged again. */
const FULL_WITHIN = 3;

/** A value that we did not set is the owner's, and so the one to keep. */
function follow(setting: Setting | null, reading: Reading | null): Setting | null {
  if (!reading) return setting;
  if (setting?.set === reading.value) return setting.sure ? { ...setting, sentAt: null } : setting;
  if (setting && (!setting.sure || reading.at <= (setting.sentAt ?? -Infinity) + LAG)) return setting;
  return { before: reading.value, set: reading.value, sure: true, sentAt: null };
}

/** The charger's own cap, and what a car shows once it is unplugged, are nobody's choice. */
function chosenAmps({ amps, maxAmps, state, since }: Car, setting: Setting | null): Reading | null {
  if (!amps || (state === 'unplugged' && amps.at >= since - LAG)) return null;
  return setting && amps.value === maxAmps && maxAmps < setting.set ? null : amps;
}

export function watchSettings(run: Run, car: Car): Run {
  const limit = follow(run.limit, car.limit);
  const amps = follow(run.amps, chosenAmps(car, run.amps));
  const tookLimit = run.limit?.set === targetOf(run) && limit?.set !== run.limit.set;
  const tookAmps = run.amps !== null && run.amps.set !== run.amps.before && amps?.set !== run.amps.set;
  return {
    ...run,
    limit,
    amps,
    ownLimit: run.ownLimit || tookLimit,
    ownAmps: run.ownAmps || tookAmps,
    met: run.met && !tookLimit,
  };
}

/** Tells the starts and stops that we caused from the owner's. */
export function watchFlow(run: Run, { car, now }: Situation): Run {
  const charging = car.state === 'charging';
  const seen = { state: car.state, at: car.since };
  const next: Run = { ...run, seen, order: null, paused: run.paused && !charging };
  const { order } = run;
  if (order && charging === (order.kind === 'start')) return next;
  const stopped = order?.kind === 'stop' && order.sure;
  if (order && (stopped ? car.since <= order.at + LAG : now < order.at + ORDER_LAPSES)) return run;

  const before = stopped ? { state: 'stopped', at: order.at } : run.seen;
  const scheduled = (edge: 'from' | 'to'): boolean =>
    run.schedules.some(({ [edge]: time }) => time && time >= before.at - SLACK && time <= car.since + SLACK);

  if (charging && (before.state === 'stopped' || (before.state === 'no_power' && run.paused))) {
    const pluggingIn = !run.paused && !run.interruption && car.since < run.startedAt + SLACK;
    return pluggingIn || run.dueSince !== null || scheduled('from') ? next : { ...next, override: 'started' };
  }
  if (before.state !== 'charging' || car.state !== 'stopped') return next;
  if (scheduled('to')) return { ...next, paused: true };
  // Whoever ends a charge that they began only goes back to the plan.
  const counts = run.override === null;
  const override = counts && run.interruption?.counts ? 'stopped' : null;
  return { ...next, override, windows: [], interruption: { at: car.since, counts } };
}

function takeRequests(run: Run, { task: { goal, asked }, now }: OnTask): Run {
  const answered: Run = asked
    ? { ...run, override: asked === 'now' ? 'now' : null, interruption: null, tries: {} }
    : run;
  const old = run.goal;
  if (isDeepStrictEqual(goal, old)) return answered;
  const sameTime = isDeepStrictEqual(
    [goal.readyBy, goal.weekdays, goal.zone],
    [old.readyBy, old.weekdays, old.zone],
  );
  const sameTarget = goal.targetLevel === old.targetLevel;
  return {
    ...answered,
    goal,
    readyBy: sameTime && !(run.met && run.readyBy <= now) ? run.readyBy : nextDeadline(goal, now),
    met: run.met && sameTarget,
    ownLimit: run.ownLimit && sameTarget,
    schedules: carZoneOf({ ...run, goal }) === carZoneOf(run) ? run.schedules : doubted(run.schedules),
    windows: [],
    tries: {},
    told: [],
  };
}

/** A deadline that passes unmet is held until the target is reached. */
function watchGoal(run: Run, { car: { level, state }, now }: Situation): Run {
  const short = level === null ? Infinity : targetOf(run) - level;
  const met = short <= 0 || (short <= FULL_WITHIN && (run.met || state === 'complete'));
  const next: Run = met ? { ...run, met, override: null, interruption: null, windows: [] } : { ...run, met };
  if (now < run.readyBy || !(met || run.met || run.override === 'stopped')) return next;
  const readyBy = nextDeadline(run.goal, now);
  const override = next.override === 'stopped' ? null : next.override;
  return { ...next, readyBy, override, interruption: null, tries: {}, told: [] };
}

/** Takes in what the car and its owner have done since the last look. */
export function observe(run: Run, situation: OnTask): Run {
  const watched = watchFlow(watchSettings(run, situation.car), situation);
  return watchGoal(takeRequests(watched, situation), situation);
}
