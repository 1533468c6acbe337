import type { Client } from 'pg';
import type { Sql } from './sql.js';

export const SESSION_SETTINGS = [
  "set timezone = 'UTC'",
  "set datestyle = 'ISO'",
  // Compiling a query costs more than any of ours takes to run.
  'set jit = off',
  // A replica that is cut off in a transaction would keep its locks, and so stop the others' ingest.
  "set idle_in_transaction_session_timeout = '30s'",
].join('; ');

/** For each new connection to the embedded engine: it has one backend, whose open transaction would live on. */
export function rollBack(client: Client, done: (error: Error | null, client: Client) => void): void {
  client.query('rollback', (error) => done(error, client));
}

export function describeServer(sql: Sql): Promise<{ version: number; read_only: boolean }> {
  return sql.queryOne(
    `select current_setting('server_version_num')::int as version,
       current_setting('transaction_read_only')::boolean as read_only`,
  );
}

/** Lifts the limit on a transaction's pauses, for one that waits for a file or a slow reader. */
export async function allowPauses(tx: Sql): Promise<void> {
  await tx.query('set local idle_in_transaction_session_timeout = 0');
}

/** Transactions that name the same number take turns, from here to their end. */
export async function holdLock(tx: Sql, key: number): Promise<void> {
  await tx.query('select pg_advisory_xact_lock($1)', [key]);
}
