import { layOut, type Part, type Span, withMoments } from '../../../domain/diary/layout.js';
import { INSTALLED, updatesFrom } from '../../../domain/software-updates.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  listOrder,
  type PageContext,
  type PageWindow,
  periodBounds,
  periodInMicros,
  readPage,
  rowsInWindow,
} from '../../../platform/procedure/index.js';
import { findRows, type RecordRow, StateEntity } from '../../history/index.js';
import { SoftwareChangeEntity } from '../../vehicles/index.js';
import type { DiaryInput } from './schema.js';

/** Of records that begin together, the later kind lies within the earlier. */
const KINDS = ['gap', 'drive', 'charge'] as const;
type Kind = (typeof KINDS)[number];

export type Recorded = { [K in Kind]: Span & { kind: K; row: RecordRow<K> } }[Kind];
export type Installed = Span & { kind: 'update'; version: string };

function lastSignOf({ from, row }: Recorded): Micros {
  return from + ('duration_s' in row ? Math.round(row.duration_s * SECOND) : 0);
}

/** The last `count` records of each kind before `to`, and the first one after it. */
async function recordsAround(db: Sql, vehicle_id: number, to: string, count?: number): Promise<Recorded[]> {
  const records: Recorded[] = [];
  for (const kind of KINDS) {
    const before = await findRows(
      db,
      kind,
      { vehicle_id, started_at: { $lt: to } },
      { limit: count, order: 'desc' },
    );
    const after = await findRows(db, kind, { vehicle_id, started_at: { $gte: to } }, { limit: 1 });
    for (const row of [...before.reverse(), ...after]) {
      const span = { from: toMicros(row.started_at), to: row.ended_at ? toMicros(row.ended_at) : Infinity };
      records.push({ ...span, kind, row } as Recorded);
    }
  }
  // A record that was left open does not go on once another has begun after its last sign.
  return records.map((record) => {
    const superseded = record.to === Infinity && records.some(({ from }) => from > lastSignOf(record));
    return superseded ? { ...record, to: lastSignOf(record) } : record;
  });
}

async function updatesIn(db: Sql, vehicle_id: number, { from, to }: Span): Promise<Installed[]> {
  const versions = { vehicle_id, field: INSTALLED };
  const during = { $gte: from, $lt: Math.min(to, Number.MAX_SAFE_INTEGER) };
  const em = db.em();
  const changes = [
    ...(await em.find(
      SoftwareChangeEntity,
      { ...versions, ts: { $lt: from } },
      { orderBy: { ts: 'desc' }, limit: 1 },
    )),
    ...(await em.find(SoftwareChangeEntity, { ...versions, ts: during }, { orderBy: { ts: 'asc' } })),
  ];
  return updatesFrom(changes).flatMap(({ completedAt: at, version }) =>
    at === null ? [] : { kind: 'update' as const, from: at, to: at, version },
  );
}

const NEWEST = listOrder('diary', { from: 'int desc', rank: 'int desc', tie: 'int desc' });
type Placed = Part<Recorded | Installed> & { rank: number; tie: number };

/** At one instant come the records of no length, then the updates, and then the one part that lasts. */
function placed(part: Part<Recorded | Installed>): Placed {
  const { from, to, record } = part;
  if (record === null || to > from) return { ...part, rank: KINDS.length + 1, tie: 0 };
  if (record.kind === 'update') return { ...part, rank: KINDS.length, tie: record.from };
  return { ...part, rank: KINDS.indexOf(record.kind), tie: record.row.id };
}

/** It reads no more than the window takes. */
async function partsIn(
  db: Sql,
  { vehicle_id, ...period }: DiaryInput,
  window: PageWindow<'from' | 'rank' | 'tie'>,
): Promise<{ parts: Placed[]; records: Recorded[] }> {
  const { from = -Infinity, to = Infinity } = periodInMicros(period);
  const inPeriod = (part: Span): boolean =>
    from < to && part.from < to && (part.to > from || part.from >= from);
  const cursorAt = Number(window.after?.from ?? Infinity);
  const count = window.limit && window.offset + window.limit;
  // Each record makes an entry at the least. One more may be the cursor's, and one tells what went before the oldest.
  const until = cursorAt < to ? formatTimestamp(cursorAt + 1) : periodBounds(period).to;
  const records = await recordsAround(db, vehicle_id, until, count && count + 2);
  const first = await db.em().findOne(StateEntity, { vehicle_id }, { orderBy: { started_at: 'asc' } });
  const laid = layOut(records, first ? toMicros(first.started_at) : undefined).filter(inPeriod);
  const parts = [
    ...laid.filter((part) => part.from < cursorAt).slice(count ? -count : 0),
    ...laid.filter((part) => part.from === cursorAt),
  ];
  const [oldest, newest] = [parts[0], parts.at(-1)];
  const updates =
    oldest && newest ? await updatesIn(db, vehicle_id, { from: oldest.from, to: newest.to }) : [];
  return { parts: rowsInWindow(window, withMoments(parts, updates).filter(inPeriod).map(placed)), records };
}

/** One page of the diary's parts, newest first, and the records around it. */
export async function partsOfPage(
  ctx: PageContext,
  db: Sql,
  input: DiaryInput,
): Promise<{ page: Part<Recorded | Installed>[]; records: Recorded[] }> {
  let records: Recorded[] = [];
  const page = await readPage(ctx, NEWEST, input, {
    rows: async (window) => {
      const found = await partsIn(db, input, window);
      records = found.records;
      return found.parts;
    },
    count: async () =>
      (await partsIn(db, input, { order: NEWEST, after: null, limit: undefined, offset: 0 })).parts.length,
  });
  return { page, records };
}
