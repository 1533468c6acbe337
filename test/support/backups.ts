import { frame } from '../../src/platform/backup/format.js';
import { writeWhole } from '../../src/platform/files.js';

/** A backup with a right checksum around any contents. */
export async function craftBackup(path: string, header: object, rows: unknown[]): Promise<void> {
  const defaults = {
    schema_version: 5,
    voltrail_version: '0.1.0',
    created_at: '2026-03-02T06:31:00Z',
    sequences: [],
  };
  const lines = [{ ...defaults, ...header }, ...rows].map((line) => `${JSON.stringify(line)}\n`);
  await writeWhole(path, frame(lines));
}
