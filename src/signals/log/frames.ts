import type { FieldName, Sample, Values } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import { type Believed, believedIn, motionFieldsIn } from './believed.js';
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

async function readBelieved(
  log: SignalLog,
  vehicleId: number,
  fields: readonly string[],
  range: TimeRange & { from: Micros },
): Promise<Believed> {
  const pages: Sample[][] = [];
  for await (const { samples } of scan(log, vehicleId, fields, range)) pages.push(samples);
  return believedIn(log, vehicleId, fields, range, pages.flat());
}

/** Every frame of a range, oldest first. Wild fixes and odometer readings are in none. */
export async function framesBetween(
  log: SignalLog,
  vehicleId: number,
  { anchors, carried }: FrameShape,
  range: TimeRange & { from: Micros },
): Promise<Frame[]> {
  const fields = [...anchors, ...carried];
  const [held = {}] = await log.valuesAt(vehicleId, fields, [range.from]);
  const believed = await readBelieved(log, vehicleId, fields, range);
  Object.assign(held, believed.held);
  const frames: Frame[] = [];
  let anchored = true;
  let ts = range.from;
  const closeInstant = (): void => {
    if (anchored && anchors.some((field) => held[field] !== undefined))
      frames.push({ ts, values: { ...held } });
    anchored = false;
  };
  for (const sample of believed.samples) {
    if (sample.ts !== ts) closeInstant();
    ts = sample.ts;
    const field = sample.field as FieldName;
    held[field] = sample.value;
    anchored ||= anchors.includes(field);
  }
  closeInstant();
  return frames;
}

const LARGEST_READ = 10_000;

type FramePage = TimeRange & { limit: number; offset: number };

/** A sample with no value makes no frame, and neither does a wild one. */
async function newestTimes(
  log: SignalLog,
  vehicleId: number,
  { anchors }: FrameShape,
  page: FramePage,
): Promise<Micros[]> {
  const times: Micros[] = [];
  let skip = page.offset;
  let to = page.to;
  for (let size = page.offset + page.limit; times.length < page.limit; size *= 2) {
    const limitPerField = Math.min(size, LARGEST_READ);
    const options = { from: page.from, to, limitPerField, newestFirst: true };
    const lists = [...(await log.read(vehicleId, anchors, options)).values()];
    const completeFrom = Math.max(0, ...lists.map((samples) => samples[limitPerField - 1]?.ts ?? 0));
    const complete = lists
      .flat()
      .filter(({ ts }) => ts >= completeFrom)
      .sort((a, b) => a.ts - b.ts);
    const { samples } = await believedIn(
      log,
      vehicleId,
      anchors,
      { from: complete[0]?.ts ?? 0, to },
      complete,
    );
    const usable = samples.filter(({ value }) => value !== null);
    const found = [...new Set(usable.map(({ ts }) => ts))].sort((a, b) => b - a);
    for (const ts of found.slice(skip, skip + page.limit - times.length)) times.push(ts);
    skip = Math.max(0, skip - found.length);
    if (completeFrom === 0) break;
    to = completeFrom;
  }
  return times;
}

/** It reads the whole range. */
export async function countFrames(
  log: SignalLog,
  vehicleId: number,
  shape: FrameShape,
  range: TimeRange,
): Promise<number> {
  return (await newestTimes(log, vehicleId, shape, { ...range, limit: Infinity, offset: 0 })).length;
}

/** One page of frames, newest first. */
export async function newestFrames(
  log: SignalLog,
  vehicleId: number,
  shape: FrameShape,
  page: FramePage,
): Promise<Frame[]> {
  const { anchors, carried } = shape;
  const times = await newestTimes(log, vehicleId, shape, page);
  const values = await log.valuesAt(vehicleId, [...anchors, ...carried], times);
  const frames = times.map((ts, index) => ({ ts, values: values[index] ?? {} }));
  await carryBelieved(log, vehicleId, motionFieldsIn(carried), frames.toReversed());
  return frames;
}

/** Puts the believed values of these fields into frames, which come oldest first. */
async function carryBelieved(
  log: SignalLog,
  vehicleId: number,
  fields: string[],
  frames: Frame[],
): Promise<void> {
  const [first, last] = [frames[0], frames.at(-1)];
  if (!first || !last || fields.length === 0) return;
  const { held, samples } = await readBelieved(log, vehicleId, fields, { from: first.ts, to: last.ts + 1 });
  let next = 0;
  for (const { ts, values } of frames) {
    for (let sample = samples[next]; sample && sample.ts <= ts; sample = samples[++next])
      held[sample.field as FieldName] = sample.value;
    for (const field of fields as FieldName[]) if (field in values) values[field] = held[field] ?? null;
  }
}
