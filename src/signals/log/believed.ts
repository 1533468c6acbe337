import { MOTION_CONTEXT, MOTION_FIELDS, withoutWild } from '../../domain/motion/index.js';
import type { FieldName, Sample, Values } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import type { TimeRange } from './log.js';
import { inTimeOrder } from './scan.js';
import type { SignalLog } from './signal-log.js';

export interface Believed {
  /** The believed fix and odometer reading that held as the range began. Null where only wild ones did. */
  held: Values;
  samples: Sample[];
}

export function motionFieldsIn(fields: readonly string[]): string[] {
  return MOTION_FIELDS.filter((field) => fields.includes(field));
}

/** All of a range's samples of some fields, less the fixes and odometer readings that their neighbours show to be wild. */
export async function believedIn(
  log: SignalLog,
  vehicleId: number,
  fields: readonly string[],
  { from, to }: TimeRange & { from: Micros },
  samples: Sample[],
): Promise<Believed> {
  const judged = motionFieldsIn(fields);
  if (judged.length === 0) return { held: {}, samples };
  const limitPerField = MOTION_CONTEXT;
  const before = inTimeOrder(
    await log.read(vehicleId, judged, { to: from, newestFirst: true, limitPerField }),
  );
  const after =
    to === undefined ? [] : inTimeOrder(await log.read(vehicleId, judged, { from: to, limitPerField }));
  const believed = withoutWild(before.concat(samples, after));
  const held: Values = {};
  // A value that is read as of the range's start may be that of its first instant.
  const opening = samples.filter(({ field, ts }) => ts === from && judged.includes(field));
  for (const { field } of before.concat(opening)) held[field as FieldName] = null;
  for (const { field, value, ts } of believed) if (ts < from) held[field as FieldName] = value;
  return { held, samples: believed.filter(({ ts }) => ts >= from && ts < (to ?? Infinity)) };
}
