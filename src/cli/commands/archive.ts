import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OperatorError } from '../../domain/errors.js';
import { inspectBackup } from '../../platform/backup/index.js';
import { systemClock } from '../../platform/clock.js';
import { type Config, parseConfig, readEnvironment } from '../../platform/config/index.js';
import type { Database } from '../../platform/database/index.js';
import { assembleOffline } from '../services.js';
import { withStorage } from '../storage.js';
import { backupTask, describeBackup } from '../tasks/backup.js';
import type { TaskRequest } from '../tasks/registry.js';
import { runInHolder } from '../tasks/remote.js';
import { restoreTask } from '../tasks/restore.js';
import { createTerminal } from '../tasks/terminal.js';

const terminal = createTerminal(process, systemClock);

/** Unlike `runTask`, this neither migrates nor opens secrets, so it works on an install that cannot start. */
async function onStorage(
  config: Config,
  request: TaskRequest,
  work: (db: Database) => Promise<number>,
): Promise<number> {
  return (await runInHolder(config, request, terminal)) ?? withStorage(config, work);
}

export async function verify(path: string): Promise<number> {
  const info = await inspectBackup(path);
  terminal.print(`${path} is whole: ${describeBackup(info)}.`);
  terminal.print(`SHA-256 ${info.checksum}`);
  return 0;
}

export async function backup(path: string): Promise<number> {
  const config = parseConfig(readEnvironment());
  if (!config.DATABASE_URL && !existsSync(join(config.DATA_DIR, 'db')))
    throw new OperatorError(`There is no database in ${config.DATA_DIR}. Check DATA_DIR and DATABASE_URL.`);
  const args = { path };
  return onStorage(config, { task: 'backup', args }, (db) =>
    backupTask({ db, clock: systemClock }, args, terminal),
  );
}

export async function restore(path: string, flags: { force: boolean; takeOver: boolean }): Promise<number> {
  const config = parseConfig(readEnvironment());
  const args = { path, ...flags, verified: await inspectBackup(path) };
  // Servers on PostgreSQL notice a restore by themselves, so the bus need not reach them.
  return onStorage(config, { task: 'restore', args }, async (db) => {
    const { services } = await assembleOffline(config, db);
    return restoreTask(services, args, terminal);
  });
}
