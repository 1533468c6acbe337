import { systemClock } from '../../platform/clock.js';
import { parseConfig, readEnvironment } from '../../platform/config/index.js';
import type { Database } from '../../platform/database/index.js';
import { openApplication } from '../services.js';
import { withStorage } from '../storage.js';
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
  return withStorage(config, async (db, log, teardown) => {
    await beforeMigrating?.(db);
    const { services } = await openApplication({ config, log, clock: systemClock }, db, teardown, false);
    return taskNamed(request.task)(services, request.args, terminal);
  });
}
