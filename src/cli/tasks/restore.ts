import { type RestoreOptions, type RestoreTarget, restoreInstall } from '../../features/transfer/index.js';
import type { Identity } from '../../platform/backup/index.js';
import { describeBackup } from './backup.js';
import type { Output } from './task.js';

function warnOfIdentity({ before, inBackup, now }: Identity, output: Output): void {
  if (now !== inBackup) {
    output.warn(
      `This is a copy: it did not take over the MQTT sessions of install ${inBackup}. If that install used MQTT_URL and is gone for good, its backlog still waits at the broker. To store it, restore again with --take-over --force.`,
    );
  } else if (before !== null && before !== now) {
    output.warn(`This install's id changed from ${before} to ${now}. Restart every server that runs on it.`);
  }
}

export async function restoreTask(
  target: RestoreTarget,
  { path, ...options }: { path: string } & Pick<RestoreOptions, 'force' | 'takeOver' | 'verified'>,
  output: Output,
): Promise<number> {
  const { info, identity, warnings, kept } = await restoreInstall(target, path, {
    ...options,
    fromCommandLine: true,
    onProgress: (fraction) => output.progress('Restoring', fraction),
  });
  output.print(`Restored ${path}: ${describeBackup(info)}.`);
  for (const line of kept) output.print(line);
  if (options.takeOver)
    output.print(
      `Took over install ${identity.now}. With MQTT_URL set, the server drains its sessions at the broker.`,
    );
  warnOfIdentity(identity, output);
  for (const warning of warnings) output.warn(warning);
  return 0;
}
