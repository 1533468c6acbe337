import type { FieldName, Values } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import type { TimeRange } from './log.js';
import { scan } from './scan.js';
import type { SignalLog } from './signal-log.js';

/** The values of several fields at one instant. The stream sends only changes, so each value is held. */
export interface Frame {
  ts: Micros;
  values: Values;
}

export interface FrameShape {
  /** There is a frame whenever one of these has a sample. */
  anchors: readonly FieldName[];
  /** These only ride along. */
  carried: readonly FieldName[];
}

/** Every frame of a range, oldest first. */
export async function framesBetween(
  log: SignalLog,
  vehicleId: number,
  { anchors, carried }: FrameShape,
  range: TimeRange & { from: Micros },
): Promise<Frame[]> {
  const fields = [...anchors, ...carried];
  const [held = {}] = await log.valuesAt(vehicleId, fields, [range.from]);
  const frames: Frame[] = [];
  let anchored = true;
  let ts = range.from;
  const closeInstant = (): void => {
    if (anchored && anchors.some((field) => held[field] !== undefined))
      frames.push({ ts, values: { ...held } });
    anchored = false;
  };
  for await (const { samples } of scan(log, vehicleId, fields, range)) {
    for (const sample of samples) {
      if (sample.ts !== ts) closeInstant();
      ts = sample.ts;
      const field = sample.field as FieldName;
      held[field] = sample.value;
      anchored ||= anchors.includes(field);
    }
  }
  closeInstant();
  return frames;
}

const LARGEST_READ = 10_000;

/** One page of frames, newest first. A sample with no value makes no frame. */
export async function newestFrames(
  log: SignalLog,
  vehicleId: number,
  { anchors, carried }: FrameShape,
  page: TimeRange & { limit: number; offset: number },
): Promise<Frame[]> {
  const times: Micros[] = [];
  let skip = page.offset;
  let to = page.to;
  for (let size = page.offset + page.limit; times.length < page.limit; size *= 2) {
    const limitPerField = Math.min(size, LARGEST_READ);
    const options = { from: page.from, to, limitPerField, newestFirst: true };
    const lists = [...(await log.read(vehicleId, anchors, options)).values()];
    const completeFrom = Math.max(0, ...lists.map((samples) => samples[limitPerField - 1]?.ts ?? 0));
    const usable = lists.flat().filter(({ ts, value }) => ts >= completeFrom && value !== null);
    const found = [...new Set(usable.map(({ ts }) => ts))].sort((a, b) => b - a);
    times.push(...found.slice(skip, skip + page.limit - times.length));
    skip = Math.max(0, skip - found.length);
    if (completeFrom === 0) break;
    to = completeFrom;
  }
  const values = await log.valuesAt(vehicleId, [...anchors, ...carried], times);
  return times.map((ts, index) => ({ ts, values: values[index] ?? {} }));
}
