import { messageOf, OperatorError } from '../../domain/errors.js';
import {
  allowPauses,
  type Database,
  isConnectionFailure,
  isDeadlock,
  listMigrations,
  lockSchema,
  migrateWithin,
  type Sql,
} from '../database/index.js';
import { fixTextForms, ownTables, tablesWithData } from './catalog.js';
import { dropOwnObjects, rememberGrants } from './drop.js';
import type { BackupInfo } from './format.js';
import { type Identity, readInstallId, settleIdentity } from './identity.js';
import { loadBackup } from './load.js';
import { rememberLocalState } from './local.js';

export interface ReplaceOptions<Result> {
  force: boolean;
  /** Keep the backup's install id, and with it that install's sessions at the broker. */
  takeOver: boolean;
  onProgress?: ((fraction: number) => void) | undefined;
  /** The last step of the transaction, on the newest schema. */
  finish(tx: Sql, identity: Identity): Promise<Result>;
}

const ATTEMPTS = 5;

async function replace<Result>(
  tx: Sql,
  path: string,
  info: BackupInfo,
  options: ReplaceOptions<Result>,
): Promise<Result> {
  const newest = listMigrations().length;
  await fixTextForms(tx);
  const { version } = await lockSchema(tx);
  if (version > newest) {
    throw new OperatorError(
      `The database is newer than this Voltrail (schema ${version}, against ${newest}). Restore into an empty database, or move the "db" folder out of DATA_DIR first.`,
    );
  }
  const old = await ownTables(tx, version);
  const refuseOverData = async (): Promise<void> => {
    const filled = options.force ? [] : await tablesWithData(tx, old);
    if (filled.length === 0) return;
    throw new OperatorError(
      `This install already has data (${filled.join(', ')}). Nothing was changed. Add --force to replace all of it with the backup.`,
    );
  };
  // Once before the lock, so that a refusal holds nobody up, and once under it, when the answer is final.
  await refuseOverData();
  await tx.query(`lock table ${['schema_migrations', ...old.map(({ name }) => name)]}`);
  await refuseOverData();

  const grantAgain = await rememberGrants(tx, old, version);
  const keepLocalState = await rememberLocalState(tx, old);
  const ownId = old.length > 0 ? await readInstallId(tx) : null;
  await dropOwnObjects(tx, old, version);
  await migrateWithin(tx, info.schema_version);
  await loadBackup(tx, path, info, options.onProgress);
  await migrateWithin(tx, newest);
  const tables = await ownTables(tx, newest);
  await keepLocalState(tables);
  await grantAgain();
  const result = await options.finish(tx, await settleIdentity(tx, ownId, options.takeOver));
  // An empty table that was never analysed is planned for as one that will grow.
  const large = info.tables.filter(({ rows }) => rows > 1000).map(({ name }) => name);
  for (const { name } of tables) if (large.includes(name)) await tx.query(`analyze ${name}`);
  return result;
}

/** Replaces Voltrail's part of the database with a verified backup, in one transaction. */
export async function replaceDatabase<Result>(
  db: Database,
  path: string,
  info: BackupInfo,
  options: ReplaceOptions<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction(async (tx) => {
        await allowPauses(tx);
        return replace(tx, path, info, options);
      });
    } catch (error) {
      // A running server takes the same locks in another order.
      if (isDeadlock(error) && attempt < ATTEMPTS) continue;
      if (error instanceof OperatorError) throw error;
      const outcome = isConnectionFailure(error) ? 'Fix that and restore again' : 'Nothing was changed';
      throw new OperatorError(`The restore failed (${messageOf(error)}). ${outcome}.`);
    }
  }
}
