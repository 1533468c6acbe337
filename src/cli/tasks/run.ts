import { OperatorError } from '../../domain/errors.js';
import { systemClock } from '../../platform/clock.js';
import { parseConfig, readEnvironment } from '../../platform/config/index.js';
import type { Database } from '../../platform/database/index.js';
import { connectToHolder } from '../../platform/folder-lock.js';
import { createLogger } from '../../platform/logger.js';
import { createServices } from '../services.js';
import { openStorage } from '../storage.js';
import { Teardown } from '../teardown.js';
import { type TaskName, type TaskRequest, taskNamed } from './registry.js';
import { askServer } from './remote.js';
import { createTerminal } from './terminal.js';

const terminal = createTerminal(process, systemClock);

/** Runs a task here, or in the server that holds the embedded database. Resolves to the exit code. */
export async function runTask<Name extends TaskName>(
  request: TaskRequest<Name>,
  beforeMigrating?: (db: Database) => Promise<void>,
): Promise<number> {
  const config = parseConfig(readEnvironment());
  const holder = config.DATABASE_URL ? null : await connectToHolder(config.DATA_DIR).catch(() => null);
  if (holder) {
    const exitCode = await askServer(holder, request, terminal);
    if (exitCode !== null) return exitCode;
    throw new OperatorError(
      `The process that holds ${config.DATA_DIR} is busy or stopping. Try again shortly.`,
    );
  }

  const log = createLogger(config, process.stderr);
  const teardown = new Teardown();
  try {
    const { db } = await openStorage(config, log, teardown);
    await beforeMigrating?.(db);
    const services = await createServices({ config, log, clock: systemClock }, db, teardown);
    return await taskNamed(request.task)(services, request.args, terminal);
  } finally {
    await teardown.run();
  }
}
