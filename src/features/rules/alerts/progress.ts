import { gathered, gatheredRead, type Sql } from '../../../platform/database/index.js';
import type { Progress } from './run.js';

/** By rule. */
export async function storedProgress(sql: Sql, vehicleId: number): Promise<Map<number, Progress>> {
  const rows = await gatheredRead<{ rule_id: number; progress: Progress }>(
    sql,
    'select rule_id, progress from alert_progress where vehicle_id = $1::int',
    [vehicleId],
  );
  return new Map(rows.map(({ rule_id, progress }) => [rule_id, progress]));
}

interface Key {
  vehicle_id: number;
  rule_id: number;
}

/** False when the rule was changed or deleted during the pass. */
export const storeProgress = gathered<Key & { progress: Progress }, boolean>(async (tx, asks) => {
  const stored = await tx.query<Key>(
    `insert into alert_progress (vehicle_id, rule_id, progress)
     select vehicle_id, rule_id, progress from json_populate_recordset(null::alert_progress, $1) given,
     lateral (
       select from alert_rules
       where id = given.rule_id and revision = (given.progress->>'revision')::int and enabled for key share
     ) unchanged
     on conflict (vehicle_id, rule_id) do update set progress = excluded.progress returning vehicle_id, rule_id`,
    [JSON.stringify(asks)],
  );
  const keyOf = ({ vehicle_id, rule_id }: Key): string => `${vehicle_id} ${rule_id}`;
  const keys = new Set(stored.map(keyOf));
  return asks.map((ask) => keys.has(keyOf(ask)));
});
