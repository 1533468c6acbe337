import { type RestoreOptions, type RestoreTarget, restoreInstall } from '../../features/backups/index.js';
import { describeBackup } from './backup.js';
import type { Output } from './task.js';

export async function restoreTask(
  target: RestoreTarget,
  { path, ...options }: { path: string } & Pick<RestoreOptions, 'force' | 'verified'>,
  output: Output,
): Promise<number> {
  const { info, warnings } = await restoreInstall(target, path, {
    ...options,
    onProgress: (fraction) => output.progress('Restoring', fraction),
  });
  output.print(`Restored ${path}: ${describeBackup(info)}.`);
  for (const warning of warnings) output.warn(warning);
  return 0;
}
