import { diagnose } from '../../features/connection/index.js';
import type { Task } from './task.js';

export const doctorTask: Task<Parameters<typeof diagnose>[0], null> = async (needs, _args, output) => {
  const { checks, next_step } = await diagnose(needs);
  for (const { name, status, message } of checks)
    output.print(`${status.padEnd(8)}${name.padEnd(18)}${message}`);
  output.print(next_step ? `\nNext: ${next_step}` : '\nEverything works.');
  return next_step ? 1 : 0;
};
