import type { RowOf, Sql } from '../../platform/database/index.js';
import type { QueueStatus } from './command-queue/command-action.js';
import type { AlertProgressEntity } from './entities.js';

type ProgressRow = RowOf<typeof AlertProgressEntity>;
type Key = Pick<ProgressRow, 'vehicle_id' | 'rule_id'>;

export const progressKey = (vehicleId: number, ruleId: number): string => `${vehicleId} ${ruleId}`;

export async function storedProgress(
  sql: Sql,
  vehicleIds: number[],
): Promise<Map<string, ProgressRow['progress']>> {
  const rows = await sql.query<ProgressRow>('select * from alert_progress where vehicle_id = any($1)', [
    vehicleIds,
  ]);
  return new Map(rows.map((row) => [progressKey(row.vehicle_id, row.rule_id), row.progress]));
}

/** Gives the keys of what it stored, which leaves out a rule that was changed or deleted during the pass. */
export async function storeProgress(tx: Sql, rows: ProgressRow[]): Promise<Set<string>> {
  if (rows.length === 0) return new Set();
  const stored = await tx.query<Key>(
    `insert into alert_progress (vehicle_id, rule_id, progress)
     select vehicle_id, rule_id, progress from json_populate_recordset(null::alert_progress, $1) given,
     lateral (
       select from alert_rules
       where id = given.rule_id and revision = (given.progress->>'revision')::int and enabled for key share
     ) unchanged
     on conflict (vehicle_id, rule_id) do update set progress = excluded.progress returning vehicle_id, rule_id`,
    [JSON.stringify(rows)],
  );
  return new Set(stored.map((row) => progressKey(row.vehicle_id, row.rule_id)));
}

type Tally = { job_id: number; status: QueueStatus; count: number };

export function tallyCommands(sql: Sql, jobIds: number[]): Promise<Tally[]> {
  return sql.query(
    'select job_id, status, count(*) as count from command_queue where job_id = any($1) group by job_id, status',
    [jobIds],
  );
}
