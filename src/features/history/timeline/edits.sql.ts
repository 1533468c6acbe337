import { isDeepStrictEqual } from 'node:util';
import type { Editable } from '../../../domain/repair/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { BILLED } from '../records/rows.sql.js';
import type { Stretch } from './checkpoints.sql.js';
import type { StoredEdit } from './edits.js';
import { TABLES } from './schema.js';

type Row = Record<string, unknown> & { id: number };

/** A whole row, as it was before an edit removed it. */
interface Original {
  kind: Editable['kind'];
  row: Row;
}

/** What users type or Tesla bills, and a merge combines. Columns in one list belong together. */
const TYPED: Record<Editable['kind'], string[][]> = {
  drive: [['notes'], ['tags'], ['purpose', 'purpose_source'], ['driver', 'driver_source']],
  charge: [['manual_cost', 'manual_currency'], [...BILLED]],
  gap: [],
};

export async function editsOf(sql: Sql, vehicleIds: number[]): Promise<(vehicleId: number) => StoredEdit[]> {
  const edits = await sql.query<StoredEdit & { vehicle_id: number }>(
    `select vehicle_id, id, kind, action, from_ts, to_ts, at_ts, corrections, status from timeline_edits
     where vehicle_id = any($1) order by id`,
    [vehicleIds],
  );
  return (vehicleId) => edits.filter(({ vehicle_id }) => vehicle_id === vehicleId);
}

async function mergedRow(tx: Sql, vehicleId: number, edit: StoredEdit): Promise<Row | undefined> {
  const [found] = await tx.query<{ row: Row }>(
    `select to_jsonb(record) as row from ${TABLES[edit.kind]} record
     where vehicle_id = $1 and started_at < $3 and coalesce(ended_at, 'infinity') > $2 order by started_at limit 1`,
    [vehicleId, formatTimestamp(edit.from_ts), formatTimestamp(edit.to_ts)],
  );
  return found?.row;
}

/** Shrinks the merged row to the part that it was, and keeps what was typed into it since the merge. */
async function unmerge(tx: Sql, { kind, row }: Original, current: Row, merged: Row | null): Promise<void> {
  const untouched = TYPED[kind].filter((names) =>
    names.every((name) => merged && isDeepStrictEqual(current[name], merged[name])),
  );
  const names = ['started_at', 'ended_at', ...untouched.flat()];
  await tx.query(
    `update ${TABLES[kind]} heir set digest = '', ${names.map((name) => `${name} = original.${name}`).join()}
     from json_populate_record(null::${TABLES[kind]}, $3) original where heir.id = $1 and heir.vehicle_id = $2`,
    [current.id, current.vehicle_id, JSON.stringify(row)],
  );
}

async function reinsert(tx: Sql, table: string, row: Row): Promise<void> {
  // An edit from another install remembers ids that mean nothing here.
  const sequence = `pg_get_serial_sequence('${table}', 'id')::regclass`;
  const free = await tx.queryOne<{ id: number }>(
    `select case when $1::int <= pg_sequence_last_value(${sequence}) and not exists (select from ${table} where id = $1)
       then $1 else nextval(${sequence})::int end as id`,
    [row.id],
  );
  await tx.query(`insert into ${table} select * from json_populate_record(null::${table}, $1)`, [
    JSON.stringify({ ...row, ...free }),
  ]);
}

/**
 * Deletes the edits that are being undone, and puts back the rows that they removed. The records that the pass
 * stores next take these rows over, and with them the ids and whatever a user added.
 */
export async function finishUndos(
  tx: Sql,
  vehicleId: number,
  stretch: Stretch,
  edits: StoredEdit[],
): Promise<void> {
  for (const edit of edits.filter(({ status }) => status === 'undoing').reverse()) {
    const [kept] = await tx.query<{ originals: Original[]; merged: Row | null }>(
      'delete from timeline_edits where id = $1 returning originals, merged',
      [edit.id],
    );
    if (!kept) continue;
    const current = edit.action === 'merge' ? await mergedRow(tx, vehicleId, edit) : undefined;
    const parts = kept.originals.filter(({ kind }) => current && kind === edit.kind);
    const heir = parts.find(({ row }) => row.id === current?.id) ?? parts[0];
    if (current && heir) await unmerge(tx, heir, current, kept.merged);
    for (const { kind, row } of kept.originals.filter((original) => original !== heir)) {
      const table = TABLES[kind];
      // It is still there if the edit was undone before it was applied.
      const present = await tx.query(`select id from ${table} where vehicle_id = $1 and started_at = $2`, [
        vehicleId,
        row.started_at,
      ]);
      if (present.length > 0) continue;
      await reinsert(tx, table, { ...row, vehicle_id: vehicleId, digest: '', settled_at: stretch.from });
    }
  }
}

/** Call it once the records are stored. */
export async function markApplied(tx: Sql, vehicleId: number, edits: StoredEdit[]): Promise<void> {
  for (const edit of edits.filter(({ status }) => status === 'pending')) {
    const merged = edit.action === 'merge' ? await mergedRow(tx, vehicleId, edit) : undefined;
    await tx.query(
      `update timeline_edits set merged = $2, status = case status when 'pending' then 'applied' else status end
       where id = $1`,
      [edit.id, merged ? JSON.stringify(merged) : null],
    );
  }
}
