import { DAY, type Micros } from '../time.js';
import { NO_CALIBRATION } from '../timeline/battery.js';
import { type Block, blockEntries, type Ends, type Stretch, stretchOf } from './blocks.js';
import type { Entry, Span } from './entry.js';
import { stayEntries } from './stay.js';
import { GAUGES, heldAt, readingsIn, type Trace } from './trace.js';

const LEG: Micros = 31 * DAY;

/** As much history as is held in memory at once. */
export interface Leg extends Span {
  /** The last block of the leg before, from which the first stay goes on. */
  before: Block | undefined;
  blocks: Block[];
  /** The start of the next leg's first block. */
  next: Micros | undefined;
}

/** Cuts the blocks, and what they leave of the span at either end, into legs of about a month. */
export function legsOf(blocks: readonly Block[], span: Span): Leg[] {
  let leg: Leg = {
    from: Math.min(span.from, blocks[0]?.from ?? span.from),
    to: span.to,
    before: undefined,
    blocks: [],
    next: undefined,
  };
  const legs = [leg];
  for (const block of blocks) {
    const last = leg.blocks.at(-1);
    if (last && block.to - leg.from > LEG) {
      leg.to = last.to;
      leg.next = block.from;
      leg = { from: last.from, to: span.to, before: last, blocks: [], next: undefined };
      legs.push(leg);
    }
    leg.blocks.push(block);
    leg.to = Math.max(span.to, block.to);
  }
  return legs;
}

/** The gauges where no record marks an end: at the first or the last reading of a span. */
function looseEnd(trace: Trace, { from, to }: Span, which: 0 | -1): { at: Micros; ends: Ends } | null {
  const readings = GAUGES.map((gauge) => readingsIn(trace.gauges[gauge], from, to).at(which));
  const times = readings.flatMap((reading) => reading?.at ?? []);
  if (times.length === 0) return null;
  const at = which === 0 ? Math.min(...times) : Math.max(...times);
  const values = GAUGES.map((gauge, index) => [
    gauge,
    (heldAt(trace.gauges[gauge], at) ?? readings[index])?.value,
  ]);
  return { at, ends: Object.fromEntries(values) };
}

/** Everything that happened in a leg. Before `knownFrom` the signals are gone, and only the records speak. */
export function* entriesOf(leg: Leg, trace: Trace, knownFrom: Micros): Generator<Entry> {
  const { before, blocks, next } = leg;
  const stayUntil = (
    last: Stretch | undefined,
    to: Micros,
    end: Ends,
    calibration: Stretch['calibration'],
  ): Entry[] => {
    const start = last ? { at: last.to, ends: last.end } : looseEnd(trace, { from: leg.from - 1, to }, 0);
    return start
      ? stayEntries({ from: start.at, to, start: start.ends, end, calibration }, trace, knownFrom)
      : [];
  };
  let last = before && stretchOf(before, trace, blocks[0]?.from ?? leg.to);
  for (const [index, block] of blocks.entries()) {
    const stretch = stretchOf(block, trace, blocks[index + 1]?.from ?? next ?? Number.POSITIVE_INFINITY);
    yield* stayUntil(last, block.from, stretch.start, stretch.calibration);
    yield* blockEntries(block, stretch, trace);
    last = stretch;
  }
  const end = next === undefined && looseEnd(trace, { from: last?.to ?? leg.from - 1, to: leg.to }, -1);
  if (end) yield* stayUntil(last, end.at, end.ends, last?.calibration ?? NO_CALIBRATION);
}
