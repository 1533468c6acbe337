import { isDeepStrictEqual } from 'node:util';
import { type Edit, editsCutBy } from '../../../domain/repair/index.js';
import type { Sample } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND } from '../../../domain/time.js';
import {
  advance,
  initialState,
  type SettledRecord,
  TIMELINE_FIELDS,
  type TimelineState,
} from '../../../domain/timeline/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import { type Pass, scan } from '../../../signals/index.js';
import { type Checkpoint, checkpointAtOrBefore, retentionCheckpoint, type Stretch } from './checkpoints.js';
import type { Rules } from './rules.js';

export interface Replay {
  /** Ends early when the pass rejoined a checkpoint, after which nothing changes. */
  stretch: Stretch;
  settled: SettledRecord[];
  checkpoints: Checkpoint[];
  state: TimelineState;
}

const GRID: Micros = 6 * HOUR;
/** The trailing checkpoint stays this far behind, so that slightly late samples still fall after it. */
const TRAIL: Micros = 10 * SECOND;

interface Run {
  /** A checkpoint is due before these samples. */
  cut: Omit<Checkpoint, 'state'> | null;
  samples: Sample[];
}

function cutIntoRuns(samples: Sample[], lastCut: Micros, trailAt: Micros): Run[] {
  let run: Run = { cut: null, samples: [] };
  const runs = [run];
  let previous = lastCut;
  const cutAt = (ts: Micros, is_trailing: boolean): void => {
    run = { cut: { ts, is_trailing }, samples: [] };
    runs.push(run);
    previous = ts;
  };
  for (const sample of samples) {
    const gridLine = sample.ts - (sample.ts % GRID);
    if (gridLine > previous) cutAt(gridLine, false);
    if (sample.ts >= trailAt && trailAt > previous) cutAt(trailAt, true);
    run.samples.push(sample);
  }
  return runs;
}

/** The last checkpoint at or before `ts` that cuts through no edit. */
export async function startingPoint(
  sql: Sql,
  vehicleId: number,
  rules: Rules,
  edits: readonly Edit[],
  ts: Micros,
): Promise<Checkpoint | undefined> {
  const found = await checkpointAtOrBefore(sql, vehicleId, rules.version, ts);
  if (!found) return retentionCheckpoint(sql, vehicleId);
  if (edits.length === 0) return found;
  const cut = editsCutBy(edits, found.ts, JSON.parse(found.state), rules.thresholds.settle);
  if (cut.length === 0) return found;
  return startingPoint(sql, vehicleId, rules, edits, Math.min(...cut.map(({ from_ts }) => from_ts)));
}

/** Runs the rules over the log, from the checkpoint before the new samples to one that they do not change. */
export async function replay(
  { db, signalLog }: Pick<Services, 'db' | 'signalLog'>,
  rules: Rules,
  { vehicleId, dirtyFrom, dirtyTo, signal }: Pass,
  edits: readonly Edit[],
): Promise<Replay> {
  const { thresholds, version } = rules;
  const start = await startingPoint(db, vehicleId, rules, edits, dirtyFrom ?? Number.MAX_SAFE_INTEGER);
  const result: Replay = {
    stretch: { from: start?.ts ?? 0, to: null },
    settled: [],
    checkpoints: [],
    state: start ? JSON.parse(start.state) : initialState(),
  };
  const rejoins = async (ts: Micros, state: string): Promise<boolean> => {
    if (dirtyTo === null || ts <= dirtyTo) return false;
    if (editsCutBy(edits, ts, result.state, thresholds.settle).length > 0) return false;
    const stored = await checkpointAtOrBefore(db, vehicleId, version, ts);
    return stored?.ts === ts && isDeepStrictEqual(JSON.parse(stored.state), JSON.parse(state));
  };

  let readUpTo = result.stretch.from;
  for await (const page of scan(signalLog, vehicleId, TIMELINE_FIELDS, { from: result.stretch.from })) {
    signal?.throwIfAborted();
    const newest = page.samples.at(-1)?.ts ?? readUpTo;
    for (const { cut, samples } of cutIntoRuns(page.samples, readUpTo, page.last ? newest - TRAIL : 0)) {
      if (cut) {
        const state = JSON.stringify(result.state);
        if (!cut.is_trailing && (await rejoins(cut.ts, state))) {
          return { ...result, stretch: { ...result.stretch, to: cut.ts } };
        }
        result.checkpoints.push({ ...cut, state });
      }
      const { state, settled } = advance(result.state, samples, thresholds);
      result.state = state;
      for (const record of settled) result.settled.push(record);
    }
    readUpTo = newest;
  }
  return result;
}
