import { distanceBetween } from '../../../domain/geometry.js';
import { isBelieved, judgeSample, type MotionTrail } from '../../../domain/motion/index.js';
import { asCoordinates } from '../../../domain/signals/readings.js';
import type { Sample } from '../../../domain/signals/types.js';
import { type Micros, SECOND } from '../../../domain/time.js';

/** An alert cannot be taken back, so a car that turns up this far away has this long to turn up where it was. */
const FAR_M = 5_000;
const WAIT: Micros = 45 * SECOND;

/** What a rule remembers of the car's fixes and odometer readings. */
export interface Sightings {
  trails: Record<string, MotionTrail>;
  /** A fix that the rule is given at `due`, unless it proves wild first. */
  waiting: { sample: Sample; due: Micros } | null;
}

export const NO_SIGHTINGS: Sightings = { trails: {}, waiting: null };

function dueOf({ trial }: MotionTrail): Micros {
  const [from, to] = [asCoordinates(trial?.base?.value), asCoordinates(trial?.first.value)];
  return trial && from && to && distanceBetween(from, to) > FAR_M ? trial.first.at + WAIT : 0;
}

/** Whether a rule may act on a sample now. With `afresh`, all the fixes that it has had were wild. */
export function sight(
  before: Sightings,
  sample: Sample,
): { sightings: Sightings; shown: boolean; afresh?: boolean } {
  const judged = judgeSample(before.trails[sample.field], sample);
  if (!judged) return { sightings: before, shown: true };
  const { verdict, trail } = judged;
  const sightings = { ...before, trails: { ...before.trails, [sample.field]: trail } };
  if (!isBelieved(verdict) || sample.field !== 'Location') return { sightings, shown: isBelieved(verdict) };
  const due = dueOf(trail);
  const shown = sample.ts >= due;
  const afresh = verdict === 'overturned' && !trail.trial?.base;
  return { sightings: { ...sightings, waiting: shown ? null : { sample, due } }, shown, afresh };
}
