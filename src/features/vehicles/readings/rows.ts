import { isDeepStrictEqual } from 'node:util';
import type { FieldName, Values } from '../../../domain/signals/types.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type Caller,
  type Page,
  type Period,
  periodInMicros,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { type Frame, listVehicleIds, newestFrames } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import type { Column } from './columns.js';

type Columns = Record<string, Column>;

export interface RowQuery extends Page, Period {
  vehicle_id?: number | undefined;
}

function valuesOf(columns: Columns, values: Values): Record<string, unknown> {
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column.read(values)]));
}

/** A page of readings over the caller's vehicles, newest first. */
export async function readRows(
  { db, signalLog: log }: Needs<'db' | 'signalLog'>,
  caller: Caller,
  columns: Columns,
  query: RowQuery,
  withChanges: boolean,
): Promise<Record<string, unknown>[]> {
  const fields = (kind: 'anchors' | 'carried'): FieldName[] => [
    ...new Set(Object.values(columns).flatMap((column) => column[kind])),
  ];
  const shape = { anchors: fields('anchors'), carried: fields('carried') };
  const ids = await listVehicleIds(db, visibleVehicleIds(caller, query.vehicle_id));
  // With several vehicles, any one of them may hold everything up to the end of the page.
  const offset = ids.length === 1 ? query.offset : 0;
  const skip = query.offset - offset;
  const limit = skip + query.limit;
  const range = periodInMicros(query);

  let newest: (Frame & { vehicleId: number })[] = [];
  for (const vehicleId of ids) {
    const from = newest[limit - 1]?.ts ?? range.from;
    const frames = await newestFrames(log, vehicleId, shape, { from, to: range.to, limit, offset });
    newest = [...newest, ...frames.map((frame) => ({ ...frame, vehicleId }))]
      .sort((a, b) => b.ts - a.ts)
      .slice(0, limit);
  }
  const page = newest.slice(skip);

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
