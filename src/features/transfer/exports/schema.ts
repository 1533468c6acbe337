import { z } from 'zod';
import { CronExpression } from '../../../domain/cron.js';
import {
  defineResource,
  Id,
  type Period,
  period,
  type Resource,
  spellings,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { Missing } from '../../accounts/index.js';
import { chargeFilter, driveFilter } from '../../history/index.js';

export const exportJob: Resource = defineResource({ name: 'export_job', param: 'job_id', owner: 'user' });

export const scheduledExport: Resource = defineResource({
  name: 'scheduled_export',
  param: 'schedule_id',
  owner: 'user',
});

export const ExportType = z
  .enum(['drives', 'charging', 'trips', 'positions', 'analytics', 'logbook', 'signals', 'account', 'backup'])
  .meta({ id: 'ExportType', description: '`backup` is another name for `account`' });
export type ExportType = z.infer<typeof ExportType>;

export const ExportFormat = z
  .enum(['csv', 'json', 'parquet'])
  .meta({ id: 'ExportFormat', description: 'The file format of an export' });
export type ExportFormat = z.infer<typeof ExportFormat>;

/** Which of the vehicles' records go into the file. */
export const RecordFilter = z.object({
  ...chargeFilter,
  ...driveFilter,
  geofence_id: Id.optional().describe(
    'Only drives that began or ended within this geofence, or charges within it',
  ),
  min_energy_wh: driveFilter.min_energy_wh.describe('Least energy used or added, inclusive'),
  max_energy_wh: driveFilter.max_energy_wh.describe('Most energy used or added, inclusive'),
});
export type RecordFilter = z.infer<typeof RecordFilter>;

export const exportPeriod = { ...period, start: spellings.start, end: spellings.end };

export const ExportRequest = z.object({
  type: ExportType,
  vehicle_id: Id.optional().describe('By default every vehicle that you may read'),
  group_id: Id.optional().describe('Only the vehicles that are in this group now'),
  format: ExportFormat.optional().describe('By default csv, and json for the account'),
  ...exportPeriod,
  ...RecordFilter.shape,
});
export type ExportRequest = z.infer<typeof ExportRequest>;

export interface Layout {
  type: Exclude<ExportType, 'backup'>;
  format: ExportFormat;
}

/** What goes into one file. */
export interface Plan extends Layout, Period {
  vehicleIds: number[];
  filter?: RecordFilter;
}

const StoredFilter = RecordFilter.meta({ id: 'ExportFilter', description: 'Which records an export holds' });

export const ExportJob = z
  .object({
    id: Id,
    job_id: Id.describe('The same as `id`'),
    schedule_id: Id.nullable(),
    type: ExportType,
    format: ExportFormat,
    vehicle_ids: z.array(Id),
    start: Timestamp.nullable(),
    end: Timestamp.nullable().describe('Exclusive'),
    filter: StoredFilter,
    status: z
      .enum(['pending', 'running', 'completed', 'failed'])
      .meta({ id: 'ExportStatus', description: 'How far an export has come' }),
    progress: z.number().describe('From 0 to 1'),
    error: z.string().nullable(),
    size_bytes: z.number().nullable(),
    checksum: z.string().nullable().describe('SHA-256 of the file, in hex'),
    created_at: Timestamp,
    completed_at: Timestamp.nullable(),
    expires_at: Timestamp.nullable().describe('Null while it is unfinished, or while a schedule keeps it'),
  })
  .meta({
    id: 'ExportJob',
    description: 'An export that is made in the background, to download once it is complete',
  });
export type ExportJob = z.infer<typeof ExportJob>;

/** In a change, null takes a filter away. */
function clearable<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): { [Name in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Name]>> } {
  return Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, field.nullish()])) as never;
}

export const ScheduleFields = ExportRequest.pick({ type: true, format: true }).extend({
  name: z.string().trim().min(1).max(200),
  cron: CronExpression,
  vehicle_id: Id.nullish().describe('Null is every vehicle that you may read at the time'),
  group_id: Id.nullish().describe('Only the vehicles that are in this group at the time'),
  ...clearable(RecordFilter.shape),
  period_days: z
    .int32()
    .min(1)
    .max(3660)
    .nullish()
    .describe('Whole days before the run. Null is all history'),
  keep: z.int32().min(1).max(100).optional().describe('How many files stay. Default 5'),
  enabled: z.boolean().optional().describe('Default true'),
});
export type ScheduleFields = z.infer<typeof ScheduleFields>;

export const ScheduledExport = z
  .object({
    id: Id,
    name: z.string(),
    cron: z.string(),
    type: ExportType,
    format: ExportFormat,
    vehicle_id: Id.nullable(),
    group_id: Id.nullable(),
    missing: Missing,
    filter: StoredFilter,
    period_days: z.int32().nullable(),
    keep: z.int32(),
    enabled: z.boolean(),
    next_run_at: Timestamp.nullable(),
    last_run_at: Timestamp.nullable(),
    created_at: Timestamp,
  })
  .meta({
    id: 'ScheduledExport',
    description: 'An export that is made on a schedule, and how many are kept',
  });
