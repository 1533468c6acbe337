import { asCoordinates, asNumber } from '../signals/readings.js';
import type { Coordinates, Sample, SignalValue } from '../signals/types.js';
import type { Micros } from '../time.js';
import { judgeFix } from './fixes.js';
import { judgeOdometer } from './odometer.js';
import { type Judge, type Judgement, type Trail, wildAmong } from './trail.js';

export type MotionValue = Coordinates | number;
export type MotionTrail = Trail<MotionValue>;

interface Field {
  read(value: SignalValue): MotionValue | null;
  /** Gets only what `read` gave. */
  judge: Judge<MotionValue>;
}

const FIELDS = new Map([
  ['Location', { read: asCoordinates, judge: judgeFix } as Field],
  ['Odometer', { read: asNumber, judge: judgeOdometer } as Field],
]);

/** The fields that have a judge. */
export const MOTION_FIELDS: readonly string[] = [...FIELDS.keys()];

/** This many readings on either side are enough to judge one by. */
export const MOTION_CONTEXT = 16;

/** Null for a sample of another field, or without a value. */
export function judgeSample(
  trail: MotionTrail | null | undefined,
  sample: Sample,
): Judgement<MotionValue> | null {
  const field = FIELDS.get(sample.field);
  const value = field?.read(sample.value) ?? null;
  return field && value !== null ? field.judge(trail ?? null, { value, at: sample.ts }) : null;
}

/**
 * Whether a value is the very one that was last believed. From a car that moves, as in a tunnel, that is an old
 * reading: how far the next one can be is reckoned from when it was new.
 */
export function repeats(trail: MotionTrail | null, value: MotionValue): boolean {
  const last = trail?.last.value;
  return typeof last === 'object' && typeof value === 'object'
    ? last.latitude === value.latitude && last.longitude === value.longitude
    : last === value;
}

/** Tells, for times that do not go back, whether the last speed before was above zero. */
function movingBy(samples: readonly Sample[]): (at: Micros) => boolean {
  const speeds = samples.filter(({ field }) => field === 'VehicleSpeed');
  let next = 0;
  return (at) => {
    while ((speeds[next]?.ts ?? Infinity) < at) next++;
    return (asNumber(speeds[next - 1]?.value) ?? 0) > 0;
  };
}

/** Leaves out the wild fixes and odometer readings, from samples that have each field in order of time. */
export function withoutWild(samples: readonly Sample[]): Sample[] {
  const wild = new Map(
    [...FIELDS].map(([name, { read, judge }]) => {
      const readings = samples.flatMap(({ field, value, ts }) => {
        const reading = field === name ? read(value) : null;
        return reading === null ? [] : { value: reading, at: ts };
      });
      const isMoving = movingBy(samples);
      return [
        name,
        wildAmong(judge, readings, (trail, { value, at }) => repeats(trail, value) && isMoving(at)),
      ];
    }),
  );
  return samples.filter(({ field, ts }) => !wild.get(field)?.has(ts));
}
