import type { Logger } from 'pino';
import { OperatorError } from '../domain/errors.js';
import { ImportEntity } from '../features/imports/index.js';
import { DeadLetterEntity } from '../features/telemetry/index.js';
import { VehicleEntity } from '../features/vehicles/index.js';
import type { Config } from '../platform/config/index.js';
import { type Database, openDatabase } from '../platform/database/index.js';
import { type FolderLock, lockFolder } from '../platform/folder-lock.js';
import type { Teardown } from './teardown.js';

const ENTITIES = [VehicleEntity, DeadLetterEntity, ImportEntity];

export interface Storage {
  db: Database;
  /** Held only for the embedded database. */
  lock: FolderLock | null;
}

export function folderInUse(config: Config): OperatorError {
  return new OperatorError(
    `Another Voltrail process is using the data folder ${config.DATA_DIR}. Stop it, or set DATA_DIR to another folder.`,
  );
}

export async function openStorage(config: Config, log: Logger, teardown: Teardown): Promise<Storage> {
  const lock = config.DATABASE_URL ? null : await lockFolder(config.DATA_DIR);
  if (!config.DATABASE_URL && !lock) throw folderInUse(config);
  if (lock) teardown.add(lock.release);

  const db = await openDatabase({
    config,
    log,
    entities: ENTITIES,
    onCrash: (error) => {
      // Whatever was acknowledged is on disk, and a restart recovers it.
      log.error({ err: error }, 'Stopping');
      process.exit(1);
    },
  });
  teardown.add(() => db.close());
  return { db, lock };
}
