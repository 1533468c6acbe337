import { join } from 'node:path';
import type { Logger } from 'pino';
import { OperatorError } from '../domain/errors.js';
import type { Config } from '../platform/config/index.js';
import { type EmbeddedEngine, startEmbeddedEngine } from '../platform/database/embedded.js';
import type { Database } from '../platform/database/index.js';
import { type FolderLock, lockFolder } from '../platform/folder-lock.js';
import { createLogger } from '../platform/logger.js';
import { Teardown } from './teardown.js';

export interface Storage {
  db: Database;
  /** Held only for the embedded database. */
  lock: FolderLock | null;
}

function folderInUse(config: Config): OperatorError {
  return new OperatorError(
    `Another Voltrail process is using the data folder ${config.DATA_DIR}. Stop it, or set DATA_DIR to another folder.`,
  );
}

function startEngine(config: Config, log: Logger): Promise<EmbeddedEngine> {
  return startEmbeddedEngine(join(config.DATA_DIR, 'db'), (error) => {
    // Whatever was acknowledged is on disk, and a restart recovers it.
    log.error({ err: error }, 'Stopping');
    process.exit(1);
  });
}

export async function openStorage(config: Config, log: Logger, teardown: Teardown): Promise<Storage> {
  const lock = config.DATABASE_URL ? null : await lockFolder(config.DATA_DIR);
  if (!config.DATABASE_URL && !lock) throw folderInUse(config);
  if (lock) teardown.add(lock.release);

  // The engine starts on its own thread while this one loads the ORM and the features.
  const [source, { openDatabase }] = await Promise.all([
    config.DATABASE_URL ?? startEngine(config, log),
    import('../platform/database/index.js'),
    import('./modules.js'),
  ]);
  const db = await openDatabase(source, { config, log });
  teardown.add(() => db.close());
  return { db, lock };
}

/** For a subcommand: its log goes to stderr, and all that `work` adds to the teardown ends with it. */
export async function withStorage<Result>(
  config: Config,
  work: (db: Database, log: Logger, teardown: Teardown) => Promise<Result>,
): Promise<Result> {
  const log = createLogger(config, process.stderr);
  const teardown = new Teardown();
  try {
    return await work((await openStorage(config, log, teardown)).db, log, teardown);
  } finally {
    await teardown.run();
  }
}
