import { join } from 'node:path';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { formatTimestamp, type Micros } from '../../domain/time.js';
import type { Config } from '../config/index.js';
import { type Database, listMigrations, readSchemaState } from '../database/index.js';
import { ownTables, schemaVersion, tablesWithData } from './catalog.sql.js';
import { writeBackup } from './write.sql.js';

export function backupFolder(config: Pick<Config, 'DATA_DIR'>): string {
  return join(config.DATA_DIR, 'backups');
}

/** Saves an embedded database that has data and is about to migrate. Returns the file, if it made one. */
export async function backUpBeforeMigrating(
  db: Database,
  config: Pick<Config, 'DATA_DIR'>,
  now: Micros,
): Promise<string | null> {
  if (!db.embedded) return null;
  const version = await schemaVersion(db);
  if (version === 0 || version >= listMigrations().length || (await readSchemaState(db)).dirty) return null;
  if ((await tablesWithData(db, await ownTables(db, version))).length === 0) return null;
  const stamp = formatTimestamp(now).slice(0, 19).replace(/[-:]/g, '');
  const path = join(backupFolder(config), `before-migration-schema-${version}-${stamp}Z.voltrail`);
  try {
    await writeBackup(db, path, { now });
    return path;
  } catch (error) {
    throw new OperatorError(
      `The database was not migrated, because it could not be backed up first: ${messageOf(error)}`,
    );
  }
}
