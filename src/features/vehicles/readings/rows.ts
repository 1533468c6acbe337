import { isDeepStrictEqual } from 'node:util';
import type { FieldName, Values } from '../../../domain/signals/types.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type Caller,
  endingBy,
  listOrder,
  type PageContext,
  type PageInput,
  type PageWindow,
  type Period,
  periodInMicros,
  readPage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import {
  countFrames,
  type Frame,
  type FrameShape,
  listVehicleIds,
  newestFrames,
  type SignalLog,
  type TimeRange,
} from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import type { Column } from './columns.js';

type Columns = Record<string, Column>;

export interface RowQuery extends PageInput, Period {
  vehicle_id?: number | undefined;
}

function valuesOf(columns: Columns, values: Values): Record<string, unknown> {
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column.read(values)]));
}

/** `ids` ascend. */
async function newestOfAll(
  log: SignalLog,
  ids: number[],
  shape: FrameShape,
  range: TimeRange,
  { after, ...window }: PageWindow<'ts' | 'vehicleId'>,
): Promise<(Frame & { vehicleId: number })[]> {
  // With several vehicles, any one of them may hold everything up to the end of the page.
  const offset = ids.length === 1 ? window.offset : 0;
  const skip = window.offset - offset;
  const limit = skip + (window.limit ?? Infinity);
  let newest: (Frame & { vehicleId: number })[] = [];
  for (const vehicleId of ids) {
    const from = newest[limit - 1]?.ts ?? range.from;
    // At the cursor's own time, the vehicles after its vehicle are still to come.
    const to = endingBy(range.to, after && Number(after.ts) + Number(vehicleId > Number(after.vehicleId)));
    const frames = await newestFrames(log, vehicleId, shape, { from, to, limit, offset });
    newest = [...newest, ...frames.map((frame) => ({ ...frame, vehicleId }))]
      .sort((a, b) => b.ts - a.ts)
      .slice(0, limit);
  }
  return newest.slice(skip);
}

/** A page of readings over the caller's vehicles, newest first. */
export async function readRows(
  { db, signalLog: log }: Needs<'db' | 'signalLog'>,
  ctx: PageContext & { caller: Caller },
  { name, columns, withChanges }: { name: string; columns: Columns; withChanges: boolean },
  query: RowQuery,
): Promise<Record<string, unknown>[]> {
  const fields = (kind: 'anchors' | 'carried'): FieldName[] => [
    ...new Set(Object.values(columns).flatMap((column) => column[kind])),
  ];
  const shape = { anchors: fields('anchors'), carried: fields('carried') };
  const ids = await listVehicleIds(db, visibleVehicleIds(ctx.caller, query.vehicle_id));
  const range = periodInMicros(query);
  const page = await readPage(ctx, listOrder(name, { ts: 'int desc', vehicleId: 'int asc' }), query, {
    rows: (window) => newestOfAll(log, ids, shape, range, window),
    async count() {
      let total = 0;
      for (const id of ids) total += await countFrames(log, id, shape, range);
      return total;
    },
  });

  const before = new Map<Frame, Values>();
  for (const vehicleId of withChanges ? new Set(page.map((frame) => frame.vehicleId)) : []) {
    const own = page.filter((frame) => frame.vehicleId === vehicleId);
    const held = await log.valuesAt(
      vehicleId,
      shape.anchors,
      own.map(({ ts }) => ts - 1),
    );
    for (const [index, frame] of own.entries()) before.set(frame, held[index] ?? {});
  }

  return page.map((frame) => {
    const now = valuesOf(columns, frame.values);
    const row = { id: frame.ts, vehicle_id: frame.vehicleId, timestamp: formatTimestamp(frame.ts), ...now };
    return withChanges ? { ...row, ...changesBetween(valuesOf(columns, before.get(frame) ?? {}), now) } : row;
  });
}

function changesBetween(
  before: Record<string, unknown>,
  now: Record<string, unknown>,
): { event_type: string; details: string } {
  const changed = Object.keys(now).filter((name) => !isDeepStrictEqual(before[name], now[name]));
  return {
    event_type: changed[0] ?? 'unchanged',
    details: changed.map((name) => `${name}: ${JSON.stringify(now[name])}`).join(', '),
  };
}
