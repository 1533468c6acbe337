import { type BackupInfo, writeBackup } from '../../platform/backup/index.js';
import type { Platform } from '../../platform/platform.js';
import type { Output } from './task.js';

export function describeBackup(info: BackupInfo): string {
  const { tables, size_bytes, created_at, voltrail_version, schema_version } = info;
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  return `${rows.toLocaleString('en-US')} rows in ${size_bytes.toLocaleString('en-US')} bytes, made at ${created_at} by Voltrail ${voltrail_version} (schema ${schema_version})`;
}

export async function backupTask(
  { db, clock }: Pick<Platform, 'db' | 'clock'>,
  { path }: { path: string },
  output: Output,
): Promise<number> {
  const info = await writeBackup(db, path, {
    now: clock.now(),
    onProgress: (fraction) => output.progress('Backing up', fraction),
  });
  output.print(`Wrote ${path}: ${describeBackup(info)}.`);
  output.print(`SHA-256 ${info.checksum}`);
  return 0;
}
