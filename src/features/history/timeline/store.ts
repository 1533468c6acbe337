import { createHash } from 'node:crypto';
import { type Interval, matchByOverlap } from '../../../domain/overlap.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { TimelineRecord } from '../../../domain/timeline/index.js';
import { gathered, gatheredRead, type Sql } from '../../../platform/database/index.js';
import type { Stretch } from './checkpoints.js';
import type { MergeListener } from './hooks.js';
import { type Change, type Kind, TABLES } from './schema.js';

/** `settledAt` is null for a record that later samples may still change. */
export interface Computed {
  record: TimelineRecord;
  settledAt: Micros | null;
  /** The columns that other features added. */
  extra?: object;
}

interface Stored {
  kind: Kind;
  id: number;
  digest: string;
  started_at: string;
  ended_at: string | null;
}

type Columns = Record<string, unknown> & { digest: string };

const KINDS = Object.keys(TABLES) as Kind[];

// A pass owns the records that were settled within its stretch, and the unsettled ones if it read to the end.
const OWNED = KINDS.map(
  (kind) => `select '${kind}' as kind, id, digest, started_at, ended_at from ${TABLES[kind]}
    where vehicle_id = $1::int
      and ((settled_at >= $2::bigint and settled_at < $3::bigint) or (settled_at is null and $4::boolean))`,
).join(' union all ');

function toColumns({ record: { kind: _, ...record }, settledAt, extra }: Computed): Columns {
  const columns = {
    ...record,
    ...extra,
    started_at: formatTimestamp(record.started_at),
    ended_at: record.ended_at === null ? null : formatTimestamp(record.ended_at),
    settled_at: settledAt,
  };
  return { ...columns, digest: createHash('sha1').update(JSON.stringify(columns)).digest('base64url') };
}

interface Write {
  kind: Kind;
  vehicleId: number;
  rows: Columns[];
}

function upsert(tx: Sql, table: string, rows: Columns[]): Promise<Change['row'][]> {
  const names = Object.keys(rows[0] ?? {}).filter((name) => name !== 'id' && name !== 'vehicle_id');
  return tx.query(
    `insert into ${table} (id, vehicle_id, ${names.join()})
     select coalesce(id, nextval(pg_get_serial_sequence('${table}', 'id'))), vehicle_id, ${names.join()}
     from json_populate_recordset(null::${table}, $1)
     on conflict (id, vehicle_id) do update set ${names.map((name) => `${name} = excluded.${name}`).join()}
     returning *`,
    [JSON.stringify(rows)],
  );
}

const writeRows = gathered<Write, Change['row'][]>(async (tx, writes) => {
  const written = new Map<Kind, Change['row'][]>();
  for (const kind of KINDS) {
    const rows = writes.flatMap((write) => (write.kind === kind ? write.rows : []));
    if (rows.length > 0) written.set(kind, await upsert(tx, TABLES[kind], rows));
  }
  return writes.map(
    ({ kind, vehicleId }) => written.get(kind)?.filter((row) => row.vehicle_id === vehicleId) ?? [],
  );
});

async function storeKind(
  tx: Sql,
  vehicleId: number,
  kind: Kind,
  olds: Stored[],
  news: Computed[],
  listeners: MergeListener[],
): Promise<Change[]> {
  const before = olds.map((old): Stored & Interval => ({
    ...old,
    start: toMicros(old.started_at),
    end: old.ended_at ? toMicros(old.ended_at) : Infinity,
  }));
  const after = news.map((next) => ({
    columns: toColumns(next),
    start: next.record.started_at,
    end: next.record.ended_at ?? Infinity,
  }));
  const { inherits, dropped } = matchByOverlap(before, after);

  const rows = after
    .filter((next) => inherits.get(next)?.digest !== next.columns.digest)
    .map((next) => ({ ...next.columns, id: inherits.get(next)?.id, vehicle_id: vehicleId }));
  const written = rows.length > 0 ? await writeRows(tx, { kind, vehicleId, rows }) : [];
  for (const [old, heir] of dropped) {
    const made = written.find((row) => heir && toMicros(row.started_at) === heir.start);
    const intoId = (heir && inherits.get(heir)?.id) ?? made?.id ?? null;
    for (const listener of listeners) await listener(tx, { kind, vehicleId, fromId: old.id, intoId });
  }
  if (dropped.size > 0) {
    const ids = [...dropped.keys()].map(({ id }) => id);
    await tx.query(`delete from ${TABLES[kind]} where vehicle_id = $1 and id = any($2)`, [vehicleId, ids]);
  }
  return written.map((row) => ({ kind, row }) as Change);
}

/**
 * Replaces the records of a stretch and returns those that changed. A record keeps the row of the old one
 * that it overlaps most, and with it the id and whatever a user added.
 */
export async function storeRecords(
  tx: Sql,
  vehicleId: number,
  { from, to }: Stretch,
  computed: Computed[],
  listeners: MergeListener[],
): Promise<Change[]> {
  const owned = await gatheredRead<Stored>(tx, OWNED, [
    vehicleId,
    from,
    to ?? Number.MAX_SAFE_INTEGER,
    to === null,
  ]);
  const changes: Change[][] = [];
  for (const kind of KINDS) {
    const olds = owned.filter((old) => old.kind === kind);
    const news = computed.filter(({ record }) => record.kind === kind);
    changes.push(await storeKind(tx, vehicleId, kind, olds, news, listeners));
  }
  return changes.flat();
}
