import { z } from 'zod';
import { CronExpression } from '../../../domain/cron.js';
import { Id, Timestamp } from '../../../platform/procedure/index.js';

export const StorageType = z
  .enum(['local', 's3'])
  .meta({ id: 'BackupStorageType', description: 'Where backups are stored' });
export type StorageType = z.infer<typeof StorageType>;

export const ConfigFields = z.object({
  name: z.string().trim().min(1).max(100),
  schedule: CronExpression,
  retention_days: z.int32().min(1).max(36_500).describe('The newest good backup is kept beyond this'),
  storage_type: StorageType,
  enabled: z.boolean(),
});

export const BackupConfig = z
  .object({
    id: Id,
    name: z.string(),
    schedule: z.string(),
    timezone: z.string().describe('Of the admin who last set the schedule'),
    retention_days: z.int32(),
    storage_type: StorageType,
    enabled: z.boolean(),
    next_run_at: Timestamp.nullable(),
    created_at: Timestamp,
  })
  .meta({
    id: 'BackupConfig',
    description: 'A schedule for backups of the whole install, and how long they are kept',
  });
export type BackupConfig = z.infer<typeof BackupConfig>;

export const BackupRun = z
  .object({
    id: Id,
    config_id: Id.nullable(),
    origin: z
      .enum(['schedule', 'manual', 'upload'])
      .meta({ id: 'BackupOrigin', description: 'How a backup came to be' }),
    status: z
      .enum(['pending', 'running', 'completed', 'failed'])
      .meta({ id: 'BackupStatus', description: 'How far a backup has come' }),
    storage_type: StorageType,
    filename: z.string(),
    created_at: Timestamp,
    started_at: Timestamp.nullable(),
    completed_at: Timestamp.nullable(),
    size_bytes: z.number().nullable(),
    checksum: z.string().nullable(),
    error: z.string().nullable(),
    valid: z.boolean().nullable().describe('The result of the last verification; null before the first'),
    verified_at: Timestamp.nullable(),
  })
  .meta({ id: 'BackupRun', description: 'One backup of the whole install, finished or not' });
export type BackupRun = z.infer<typeof BackupRun>;

export const BackupPreview = z
  .object({
    format_version: z.int32(),
    schema_version: z.int32(),
    voltrail_version: z.string(),
    created_at: Timestamp,
    size_bytes: z.number(),
    checksum: z.string(),
    tables: z.array(
      z
        .object({ name: z.string(), rows: z.number() })
        .meta({ id: 'BackupTable', description: 'One table in a backup, with its number of rows' }),
    ),
  })
  .meta({ id: 'BackupPreview', description: 'What a backup file holds, read without restoring it' });

export const BackupVerdict = z
  .object({ valid: z.boolean(), checksum: z.string().nullable(), error: z.string().nullable() })
  .meta({ id: 'BackupVerdict', description: 'Whether a backup file is intact' });

export const RestoreResult = z
  .object({
    backup: BackupPreview,
    warnings: z.array(z.string()),
    kept: z.array(z.string()).describe('What stayed as the install had it'),
  })
  .meta({ id: 'RestoreResult', description: 'The backup that was restored, and what was kept as it was' });
