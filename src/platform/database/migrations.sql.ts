import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { packagePath } from '../package.js';
import type { Database } from './database.js';
import { isConnectionFailure } from './failures.js';
import { holdLock } from './session.sql.js';
import type { Sql } from './sql.js';

export interface Migration {
  version: number;
  file: string;
  sql(): string;
}

export interface SchemaState {
  version: number;
  dirty: boolean;
}

const MIGRATION_LOCK = 0x766f6c74;

export function listMigrations(folder: string = packagePath('migrations')): Migration[] {
  const files = readdirSync(folder).filter((file) => /^\d{4}_\w+\.sql$/.test(file));
  return files.sort().map((file, index) => {
    const version = Number(file.slice(0, 4));
    if (version !== index + 1) throw new Error(`Migration ${file} should have the number ${index + 1}.`);
    return { version, file, sql: () => readFileSync(join(folder, file), 'utf8') };
  });
}

export async function readSchemaState(sql: Sql): Promise<SchemaState> {
  const [state] = await sql.query<SchemaState>('select version, dirty from schema_migrations');
  return state ?? { version: 0, dirty: false };
}

/** Replicas that start together take turns here, until the transaction ends. */
export async function lockSchema(tx: Sql): Promise<SchemaState> {
  await holdLock(tx, MIGRATION_LOCK);
  await tx.query(
    'create table if not exists schema_migrations (version integer not null, dirty boolean not null)',
  );
  await tx.query(
    'insert into schema_migrations select 0, false where not exists (select from schema_migrations)',
  );
  return readSchemaState(tx);
}

function withLockedState<Result>(
  db: Database,
  work: (tx: Sql, state: SchemaState) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => work(tx, await lockSchema(tx)));
}

/** Migrates up to a version inside the caller's transaction, so a failure leaves no dirty flag. */
export async function migrateWithin(tx: Sql, target: number): Promise<void> {
  const { version } = await lockSchema(tx);
  for (const { sql } of listMigrations().slice(version, target)) await tx.query(sql());
  await tx.query('update schema_migrations set version = $1', [target]);
}

function assertUsable({ version, dirty }: SchemaState, newest: number): void {
  if (version > newest) {
    throw new OperatorError(
      `The database is newer than this Voltrail (schema ${version}, against ${newest}). Upgrade Voltrail.`,
    );
  }
  if (dirty) {
    throw new OperatorError(
      `The database is marked dirty: the migration after ${version} failed. Remove the cause, then run "voltrail migrate --reset-dirty".`,
    );
  }
}

/**
 * Applies what is pending and returns its file names. Each migration commits together with the new
 * version, so a crash leaves the old schema. One that fails sets the dirty flag.
 */
export async function migrate(db: Database, migrations: Migration[] = listMigrations()): Promise<string[]> {
  const applied: string[] = [];
  for (;;) {
    let attempted: Migration | undefined;
    try {
      const file = await withLockedState(db, async (tx, state) => {
        assertUsable(state, migrations.length);
        attempted = migrations[state.version];
        if (!attempted) return null;
        await tx.query(attempted.sql());
        await tx.query('update schema_migrations set version = $1', [attempted.version]);
        return attempted.file;
      });
      if (!file) return applied;
      applied.push(file);
    } catch (error) {
      if (error instanceof OperatorError) throw error;
      if (!attempted || isConnectionFailure(error)) {
        throw new OperatorError(
          `Cannot migrate the database (${messageOf(error)}). Fix that and start again.`,
        );
      }
      await withLockedState(db, (tx) => tx.query('update schema_migrations set dirty = true'));
      throw new OperatorError(
        `Migration ${attempted.file} failed and was rolled back (${messageOf(error)}). Remove the cause, then run "voltrail migrate --reset-dirty".`,
      );
    }
  }
}

export async function resetDirty(db: Database): Promise<void> {
  await withLockedState(db, (tx) => tx.query('update schema_migrations set dirty = false'));
}

export async function checkSchema(sql: Sql, expected: number): Promise<void> {
  const { version, dirty } = await readSchemaState(sql);
  if (dirty) throw new Error('a migration failed');
  if (version !== expected) throw new Error(`the schema is at version ${version}, not ${expected}`);
}
