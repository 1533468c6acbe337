import { createHash } from 'node:crypto';
import { matchByOverlap } from '../../../domain/overlap.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { changeColumns } from '../records/columns.js';
import { deleteRecords, type OwnedRecord, ownedRecords, upsertRecords } from '../records/rows.sql.js';
import type { History } from './compute.js';
import type { MarkDrive, MergeListener } from './hooks.js';
import { type Change, KINDS, type Kind } from './schema.js';

export type MarkedHistory = History & { markers?: MarkDrive[] };

/** What becomes of one car's rows of one kind. */
interface Replacement {
  rows: object[];
  /** Each with the record that now covers its time, which has no id yet if it is new. */
  dropped: { old: OwnedRecord; heir: { id: number | undefined; start: Micros } | undefined }[];
}

function toColumns({ record: { kind: _, ...record }, settledAt, extra }: History['records'][number]): {
  digest: string;
} {
  const columns = {
    ...record,
    ...extra,
    started_at: formatTimestamp(record.started_at),
    ended_at: record.ended_at === null ? null : formatTimestamp(record.ended_at),
    ...('plugged_in_at' in record && {
      plugged_in_at: formatTimestamp(record.plugged_in_at ?? record.started_at),
    }),
    settled_at: settledAt,
  };
  return { ...columns, digest: createHash('sha1').update(JSON.stringify(columns)).digest('base64url') };
}

function replacementOf(kind: Kind, { vehicleId, records }: History, owned: OwnedRecord[]): Replacement {
  const before = owned
    .filter((old) => old.kind === kind && old.vehicle_id === vehicleId)
    .map((old) => ({
      ...old,
      start: toMicros(old.started_at),
      end: old.ended_at ? toMicros(old.ended_at) : Infinity,
    }));
  const after = records
    .filter(({ record }) => record.kind === kind)
    .map((next) => ({
      columns: toColumns(next),
      start: next.record.started_at,
      end: next.record.ended_at ?? Infinity,
    }));
  const { inherits, dropped } = matchByOverlap(before, after);
  return {
    rows: after
      .filter((next) => inherits.get(next)?.digest !== next.columns.digest)
      .map((next) => ({ ...next.columns, id: inherits.get(next)?.id, vehicle_id: vehicleId })),
    dropped: [...dropped].map(([old, heir]) => ({
      old,
      heir: heir ? { id: inherits.get(heir)?.id, start: heir.start } : undefined,
    })),
  };
}

/** A drive that had settled is a past one, however often it is computed again. */
async function markNewDrives(
  tx: Sql,
  { vehicleId, markers = [] }: MarkedHistory,
  written: { id: number; vehicle_id: number }[],
  owned: OwnedRecord[],
): Promise<void> {
  if (markers.length === 0) return;
  const past = new Set(owned.filter(({ kind, settled }) => kind === 'drive' && settled).map(({ id }) => id));
  const own = written.filter(({ id, vehicle_id }) => vehicle_id === vehicleId && !past.has(id));
  const fresh = new Map(own.map((row) => [row.id, row]));
  for (const mark of fresh.size > 0 ? markers : [])
    await changeColumns(tx, 'drive', vehicleId, { id: [...fresh.keys()] }, (drive) => {
      const marks = mark(drive);
      // The written row is what subscribers are told.
      Object.assign(fresh.get(drive.id) ?? {}, marks);
      return marks;
    });
}

/**
 * Replaces the records of each car's stretch and returns those that changed. A record keeps the row of the old
 * one that it overlaps most, and with it the id and whatever a user added.
 */
export async function storeRecords(
  tx: Sql,
  histories: MarkedHistory[],
  listeners: MergeListener[],
): Promise<Change[]> {
  const owned = await ownedRecords(tx, histories);
  const changes: Change[] = [];
  for (const kind of KINDS) {
    const replacements = histories.map((history) => replacementOf(kind, history, owned));
    const written = await upsertRecords(
      tx,
      kind,
      replacements.flatMap(({ rows }) => rows),
    );
    const dropped = replacements.flatMap((replacement) => replacement.dropped);
    for (const { old, heir } of dropped) {
      const vehicleId = old.vehicle_id;
      const made = written.find(
        (row) => row.vehicle_id === vehicleId && heir && toMicros(row.started_at) === heir.start,
      );
      const merge = { kind, vehicleId, fromId: old.id, intoId: heir?.id ?? made?.id ?? null };
      for (const listener of listeners) await listener(tx, merge);
    }
    await deleteRecords(
      tx,
      kind,
      dropped.map(({ old }) => old),
    );
    if (kind === 'drive') for (const history of histories) await markNewDrives(tx, history, written, owned);
    for (const row of written) changes.push({ kind, row } as Change);
  }
  return changes;
}
