import { isDeepStrictEqual } from 'node:util';
import { LockMode } from '@mikro-orm/postgresql';
import { lastSign } from '../../../domain/repair/index.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import { type Added, findRows, type Kind, type RecordRow, writeColumns } from './rows.sql.js';
import { recordsBetween, type Stored, selectRecords } from './stored.js';

const BATCH = 1000;

/** Holds the records from reading to writing. `change` gives undefined to leave one. Returns all that match. */
export function changeColumns<K extends Kind>(
  sql: Sql,
  kind: K,
  vehicleId: number,
  where: Where<RecordRow<K>>,
  change: (row: RecordRow<K>) => Added<K> | undefined,
): Promise<RecordRow<K>[]> {
  return sql.transaction(async (tx) => {
    const lockMode = LockMode.PESSIMISTIC_WRITE;
    const rows = await findRows(tx, kind, { $and: [{ vehicle_id: vehicleId }, where] }, { lockMode });
    const changes = rows.flatMap((row) => {
      const columns = change(row);
      return columns ? [{ ...columns, id: row.id }] : [];
    });
    await writeColumns(tx, kind, vehicleId, changes);
    return rows;
  });
}

/** For what an enricher gives. A record that a pass rewrites meanwhile keeps what the pass gave it. */
export async function recomputeColumns<K extends Kind>(
  db: Sql,
  kind: K,
  vehicleId: number,
  where: Where<RecordRow<K>>,
  compute: (rows: RecordRow<K>[]) => Promise<(Added<K> | undefined)[]>,
): Promise<void> {
  let rows: RecordRow<K>[] = [];
  do {
    const { started_at = '-infinity', id = 0 } = rows.at(-1) ?? {};
    const later = { started_at: { $gte: started_at }, $not: { started_at, id: { $lte: id } } };
    rows = await findRows(db, kind, { $and: [{ vehicle_id: vehicleId }, later, where] }, { limit: BATCH });
    const columns = await compute(rows);
    const changes = rows.map(({ id, digest }, index) => ({ ...(columns[index] as Added<K>), id, digest }));
    await writeColumns(db, kind, vehicleId, changes);
  } while (rows.length === BATCH);
}

/**
 * Fills the empty columns of the record with the same start or, where this install divides the history
 * otherwise, the most overlap. False when there is none.
 */
export async function fillColumns<K extends Kind>(
  tx: Sql,
  kind: K,
  vehicle_id: number,
  { started_at, ended_at }: { started_at: string; ended_at: string | null },
  values: Added<K>,
): Promise<boolean> {
  const [from, to] = [toMicros(started_at), ended_at ? toMicros(ended_at) : Number.MAX_SAFE_INTEGER];
  const overlap = (one: Stored): number => Math.min(lastSign(one), to) - Math.max(one.started_at, from);
  const [same] = await selectRecords(tx, [kind], { vehicle_id, started_at });
  const near = same ? [same] : await recordsBetween(tx, [kind], vehicle_id, from, to);
  const [found] = near.sort((a, b) => overlap(b) - overlap(a) || a.id - b.id);
  if (!found) return false;
  await changeColumns(tx, kind, vehicle_id, { id: found.id } as Where<RecordRow<K>>, (row) => {
    // A source comes only with its value. What a rule filled in gives way.
    const given = Object.entries(values).filter(([column]) => {
      const name = column.replace(/_source$/, '');
      const held = Reflect.get(row, name);
      return held === null || isDeepStrictEqual(held, []) || Reflect.get(row, `${name}_source`) === 'rule';
    });
    return Object.fromEntries(given) as Added<K>;
  });
  return true;
}
