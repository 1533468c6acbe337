import { diagnose } from '../../features/connection/index.js';
import type { ExportNeeds, ImportNeeds } from '../../features/transfer/index.js';
import { readSchemaState, type Sql } from '../../platform/database/index.js';
import { backupTask } from './backup.js';
import { exportTask } from './export.js';
import { importTask } from './import.js';
import { restoreTask } from './restore.js';
import type { Task } from './task.js';
import { resetUserTask } from './user.js';

/** Opening the database has already migrated it. */
const reportSchema: Task<{ db: Sql }, null> = async ({ db }, _args, output) => {
  output.print(`The database is up to date, at schema version ${(await readSchemaState(db)).version}.`);
  return 0;
};

const doctorTask: Task<Parameters<typeof diagnose>[0], null> = async (needs, _args, output) => {
  const { checks, next_step } = await diagnose(needs);
  for (const { name, status, message } of checks)
    output.print(`${status.padEnd(8)}${name.padEnd(18)}${message}`);
  output.print(
    next_step
      ? `\nThe Set-up page of the web app leads through these steps.\nNext: ${next_step}`
      : '\nEverything works.',
  );
  return next_step ? 1 : 0;
};

const TASKS = {
  backup: backupTask,
  restore: restoreTask,
  doctor: doctorTask,
  export: exportTask,
  import: importTask,
  migrate: reportSchema,
  resetUser: resetUserTask,
};

export type TaskName = keyof typeof TASKS;

export interface TaskRequest<Name extends TaskName = TaskName> {
  task: Name;
  args: Parameters<(typeof TASKS)[Name]>[1];
}

/** What any of the tasks may need. */
export type TaskNeeds = Parameters<typeof restoreTask>[0] &
  Parameters<typeof doctorTask>[0] &
  Parameters<typeof resetUserTask>[0] &
  ExportNeeds &
  ImportNeeds;

export function taskNamed(name: TaskName): Task<TaskNeeds, unknown> {
  return TASKS[name] as Task<TaskNeeds, unknown>;
}
