import type { BackupInfo } from '../../platform/backup/index.js';
import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { GroupEntity, type Missing, UserEntity } from '../accounts/index.js';
import { GeofenceEntity } from '../places/index.js';
import type { BackupRun, StorageType } from './backups/schema.js';
import type { ExportFormat, ExportJob, Layout, RecordFilter } from './exports/schema.js';
import type { Car, Import, ImportChoices, ImportConflict, ImportReport } from './imports/schema.js';

export const ImportEntity = entity('imports', {
  id: column.id(),
  owner_id: column.reference(UserEntity).nullable(),
  name: column.text(),
  accepted: column.bigint().default(0),
  duplicates: column.bigint().default(0),
  refused: column.bigint().default(0),
  started_at: column.timestamp().defaultRaw('now()'),
  finished_at: column.timestamp().nullable(),
  status: column.text<Import['status']>().default('completed'),
  format: column.text().nullable(),
  dry_run: column.boolean().default(false),
  options: column.json<ImportChoices>().defaultRaw("'{}'"),
  content_hash: column.text().nullable(),
  stored_file: column.text().nullable(),
  batches_done: column.integer().default(0),
  rows_taken: column.bigint().default(0),
  progress: column.double().default(0),
  seconds_left: column.integer().nullable(),
  error: column.text().nullable(),
  cars: column.json<Record<string, Car>>().defaultRaw("'{}'"),
  report: column.json<ImportReport>().nullable(),
  run_key: column.uuid().nullable(),
  /** False for an import from before the log kept spares: nothing tells which signals were its duplicates. */
  keeps_spares: column.boolean().default(true),
  conflicts: column.json<ImportConflict[]>().defaultRaw("'[]'"),
});

export const ImportRefusalEntity = entity('import_refusals', {
  import_id: column.reference(ImportEntity).primary(),
  position: column.bigint().primary(),
  location: column.text(),
  reason: column.text(),
});

export const ImportGeofenceEntity = entity('import_geofences', {
  geofence_id: column.reference(GeofenceEntity).primary(),
  import_id: column.reference(ImportEntity).primary(),
  digest: column.text(),
});

export const ImportCostEntity = entity('import_costs', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  started_at: column.timestamp().primary(),
  ended_at: column.timestamp().primary(),
  import_id: column.reference(ImportEntity).primary(),
  amount: column.double(),
  currency: column.text(),
});

export const ImportAddressEntity = entity('import_addresses', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  latitude: column.double().primary(),
  longitude: column.double().primary(),
  import_id: column.reference(ImportEntity).primary(),
  label: column.text(),
});

export const ImportTeslaMateIdEntity = entity('import_teslamate_ids', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  import_id: column.reference(ImportEntity).primary(),
  teslamate_id: column.integer(),
});

export const ScheduledExportEntity = entity('scheduled_exports', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  cron: column.text(),
  timezone: column.text(),
  type: column.text<Layout['type']>(),
  format: column.text<ExportFormat>(),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  group_id: column.reference(GroupEntity).nullable(),
  filter: column.json<RecordFilter>().defaultRaw("'{}'"),
  missing: column.json<Missing>().defaultRaw("'[]'"),
  period_days: column.integer().nullable(),
  keep: column.integer(),
  enabled: column.boolean(),
  next_run_at: column.timestamp().nullable(),
  last_run_at: column.timestamp().nullable(),
  created_at: column.timestamp(),
});

export const ExportJobEntity = entity('export_jobs', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  schedule_id: column.reference(ScheduledExportEntity).nullable(),
  type: column.text<Layout['type']>(),
  format: column.text<ExportFormat>(),
  vehicle_ids: column.integers(),
  period_from: column.timestamp().nullable(),
  period_to: column.timestamp().nullable(),
  filter: column.json<RecordFilter>().defaultRaw("'{}'"),
  status: column.text<ExportJob['status']>().default('pending'),
  progress: column.double().default(0),
  attempts: column.integer().default(0),
  error: column.text().nullable(),
  file_key: column.uuid().defaultRaw('gen_random_uuid()'),
  size_bytes: column.bigint().nullable(),
  checksum: column.text().nullable(),
  created_at: column.timestamp(),
  completed_at: column.timestamp().nullable(),
  expires_at: column.timestamp().nullable(),
});

export const BackupConfigEntity = entity('backup_configs', {
  id: column.id(),
  key: column.uuid().defaultRaw('gen_random_uuid()'),
  name: column.text(),
  cron: column.text().fieldName('schedule'),
  timezone: column.text(),
  retention_days: column.integer(),
  storage_type: column.text<StorageType>().default('local'),
  enabled: column.boolean(),
  next_run_at: column.timestamp().nullable(),
  created_at: column.timestamp(),
  owner_id: column.reference(UserEntity).nullable(),
});

export const BackupRunEntity = entity('backup_runs', {
  id: column.id(),
  config_id: column.integer().nullable(),
  config_key: column.uuid().nullable(),
  origin: column.text<BackupRun['origin']>(),
  status: column.text<BackupRun['status']>(),
  storage_type: column.text<StorageType>(),
  location: column.text(),
  created_at: column.timestamp(),
  started_at: column.timestamp().nullable(),
  completed_at: column.timestamp().nullable(),
  error: column.text().nullable(),
  info: column.json<BackupInfo>().nullable(),
  valid: column.boolean().nullable(),
  verified_at: column.timestamp().nullable(),
});
