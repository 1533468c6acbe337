import { defineError } from '../../../domain/errors.js';

export const configNotFound = defineError('backup_config_not_found', 404, 'No such backup config.');
export const runNotFound = defineError('backup_run_not_found', 404, 'No such backup run.');
export const runNotCompleted = defineError('BACKUP_NOT_COMPLETED', 409, 'The run has not produced a backup.');
export const runUnderWay = defineError('BACKUP_UNDER_WAY', 409, 'The run is under way. Wait for it to end.');
export const fileMissing = defineError('BACKUP_FILE_MISSING', 410, 'The file of this backup is gone.');
export const invalidBackup = defineError('BACKUP_INVALID', 422, 'The file is not a usable backup.');
export const restoreRefused = defineError('RESTORE_REFUSED', 409, 'The backup was not restored.');
export const storageFailed = defineError('BACKUP_STORAGE_FAILED', 502, 'The storage for backups failed.');
export const s3NotConfigured = defineError(
  'BACKUP_S3_NOT_CONFIGURED',
  409,
  'S3 storage needs BACKUP_S3_BUCKET, BACKUP_S3_ACCESS_KEY_ID and BACKUP_S3_SECRET_ACCESS_KEY.',
);
