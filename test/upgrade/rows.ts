import { expect } from 'vitest';
import type { Rows } from '../support/releases/rows.js';

/**
 * Tables and columns that a migration may drop, as `table` or `table.column`. They only say what is to be
 * done and when, so the tests of the waiting work show whether they were carried over.
 */
const MAY_BE_DROPPED = new Set([
  'address_requests',
  'stream_removals',
  'delivery_lanes',
  'install.next_address_lookup_at',
  'deliveries.due_at',
  'command_queue.due_at',
  'export_jobs.attempts',
  'automations.zone',
  ...['schedules', 'scheduled_exports', 'backup_configs'].map((table) => `${table}.timezone`),
  ...['schedules', 'scheduled_exports', 'backup_configs', 'automations'].map(
    (table) => `${table}.next_run_at`,
  ),
]);

/** Every released table holds exactly its released rows. Added tables and columns are not looked at. */
export function expectSameRows(found: Rows, released: Rows): void {
  for (const [table, rows] of Object.entries(released)) {
    if (!found[table] && MAY_BE_DROPPED.has(table)) continue;
    const columns = Object.keys(rows[0] ?? {}).filter(
      (column) => column in (found[table]?.[0] ?? {}) || !MAY_BE_DROPPED.has(`${table}.${column}`),
    );
    const asLines = (all?: Rows[string]) =>
      all?.map((row) => JSON.stringify(Object.fromEntries(columns.map((name) => [name, row[name]])))).sort();
    expect.soft(asLines(found[table]), table).toEqual(asLines(rows));
  }
}
