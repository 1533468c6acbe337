import { isDeepStrictEqual } from 'node:util';
import { type Edit, editsCutBy } from '../../../domain/repair/index.js';
import type { Sample } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND } from '../../../domain/time.js';
import {
  advance,
  initialState,
  resumeState,
  type SettledRecord,
  type TimelineState,
} from '../../../domain/timeline/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { idsOf, type Page, type Pass } from '../../../signals/index.js';
import { CheckpointEntity } from '../entities.js';
import {
  type Checkpoint,
  checkpointsAtOrBefore,
  retentionCheckpoints,
  type Stretch,
} from './checkpoints.sql.js';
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

/** By vehicle, the last checkpoint at or before `ts` that cuts through no edit. */
export async function startingPoints(
  sql: Sql,
  rules: Rules,
  asks: readonly { vehicleId: number; ts: Micros; edits: readonly Edit[] }[],
): Promise<Map<number, Checkpoint>> {
  const starts = new Map<number, Checkpoint>();
  for (let open = asks; open.length > 0; ) {
    const checkpoints = await checkpointsAtOrBefore(sql, rules.version, open);
    open = open.flatMap(({ vehicleId, edits }) => {
      const found = checkpoints.find(({ vehicle_id }) => vehicle_id === vehicleId);
      if (!found) return [];
      const cut =
        edits.length > 0
          ? editsCutBy(edits, found.ts, resumeState(found.state), rules.thresholds.settle)
          : [];
      if (cut.length > 0) return { vehicleId, edits, ts: Math.min(...cut.map(({ from_ts }) => from_ts)) };
      starts.set(vehicleId, found);
      return [];
    });
  }
  const without = idsOf(asks).filter((id) => !starts.has(id));
  if (without.length > 0)
    for (const found of await retentionCheckpoints(sql, without)) starts.set(found.vehicle_id, found);
  return starts;
}

/** Runs the rules over the log, from the checkpoint before the new samples to one that they do not change. */
export async function replay(
  db: Sql,
  { thresholds, version }: Rules,
  { vehicleId, dirtyTo, signal, edits, pages }: Pass & { edits: readonly Edit[]; pages: AsyncIterable<Page> },
  start: Checkpoint | undefined,
): Promise<Replay> {
  const result: Replay = {
    stretch: { from: start?.ts ?? 0, to: null },
    settled: [],
    checkpoints: [],
    state: start ? resumeState(start.state) : initialState(),
  };
  const rejoins = async (ts: Micros, state: string): Promise<boolean> => {
    if (dirtyTo === null || ts <= dirtyTo) return false;
    if (editsCutBy(edits, ts, result.state, thresholds.settle).length > 0) return false;
    const stored = await db.em().findOne(CheckpointEntity, { vehicle_id: vehicleId, ts, version });
    return stored !== null && isDeepStrictEqual(JSON.parse(stored.state), JSON.parse(state));
  };

  let readUpTo = result.stretch.from;
  for await (const page of pages) {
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
