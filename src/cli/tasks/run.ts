import { systemClock } from '../../platform/clock.js';
import { parseConfig, readEnvironment } from '../../platform/config/index.js';
import type { Database } from '../../platform/database/index.js';
import { createLogger } from '../../platform/logger.js';
import { openApplication } from '../services.js';
import { openStorage } from '../storage.js';
import { Teardown } from '../teardown.js';
import { type TaskName, type TaskRequest, taskNamed } from './registry.js';
import { runInHolder } from './remote.js';
import { createTerminal } from './terminal.js';

const terminal = createTerminal(process, systemClock);

/** Runs a task here, or in the server that holds the embedded database. Resolves to the exit code. */
export async function runTask<Name extends TaskName>(
  request: TaskRequest<Name>,
  beforeMigrating?: (db: Database) => Promise<void>,
): Promise<number> {
  const config = parseConfig(readEnvironment());
  const exitCode = await runInHolder(config, request, terminal);
  if (exitCode !== null) return exitCode;

  const log = createLogger(config, process.stderr);
  const teardown = new Teardown();
  try {
    const { db } = await openStorage(config, log, teardown);
    await beforeMigrating?.(db);
    const { services } = await openApplication({ config, log, clock: systemClock }, db, teardown, false);
    return await taskNamed(request.task)(services, request.args, terminal);
  } finally {
    await teardown.run();
  }
}
