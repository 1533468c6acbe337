import type { RuleParams, RuleType } from '../../domain/rules/index.js';
import type { Severity } from '../../domain/rules/types.js';
import { column, entity, type RowOf } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { GroupEntity, type Missing, UserEntity } from '../accounts/index.js';
import { GeofenceEntity } from '../places/index.js';
import type { Progress } from './alerts/run.js';
import type { Automation, Run } from './automations/schema.js';
import type { Estimate } from './command-jobs/schema.js';
import type { QueueStatus } from './command-queue/command-action.js';

export const AlertRuleEntity = entity('alert_rules', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  type: column.text<RuleType>().default('battery_low'),
  threshold: column.double().nullable(),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  group_id: column.reference(GroupEntity).nullable(),
  geofence_id: column.reference(GeofenceEntity).nullable(),
  channel_ids: column.json<number[]>().nullable(),
  severity: column.text<Severity>().default('info'),
  params: column.json<RuleParams>().defaultRaw("'{}'"),
  command: column.sealed().nullable(),
  enabled: column.boolean().default(true),
  missing: column.json<Missing>().defaultRaw("'[]'"),
  revision: column.integer().default(0),
  active_since: column.bigint(),
  created_at: column.timestamp(),
  updated_at: column.timestamp(),
});

export const AlertProgressEntity = entity('alert_progress', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  rule_id: column.reference(AlertRuleEntity).primary(),
  progress: column.json<Progress>(),
});

export const AlertEntity = entity('alerts', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  vehicle_id: column.reference(VehicleEntity),
  rule_id: column.reference(AlertRuleEntity).nullable(),
  type: column.text<RuleType>().default('battery_low'),
  severity: column.text<Severity>().default('info'),
  message: column.text(),
  data: column.json<unknown>().defaultRaw("'{}'"),
  read: column.boolean().default(false),
  occurred_at: column.timestamp(),
  created_at: column.timestamp(),
});

export const AutomationEntity = entity('automations', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  vehicle_id: column.reference(VehicleEntity),
  name: column.text(),
  enabled: column.boolean().default(true),
  trigger: column.text<Automation['trigger']>().default('webhook'),
  rule_id: column.integer().nullable(),
  cron: column.text().nullable(),
  timezone: column.text().nullable().fieldName('zone'),
  next_run_at: column.timestamp().nullable(),
  token_hash: column.text().nullable(),
  conditions: column.json<Automation['conditions']>().defaultRaw("'[]'"),
  actions: column.sealed().nullable(),
  channel_ids: column.integers().nullable(),
  missing: column.json<Missing>().defaultRaw("'[]'"),
  created_at: column.timestamp().defaultRaw('now()'),
  updated_at: column.timestamp().defaultRaw('now()'),
});
export type AutomationRow = RowOf<typeof AutomationEntity>;

export const AutomationRunEntity = entity('automation_runs', {
  id: column.id(),
  automation_id: column.reference(AutomationEntity),
  automation: column.relation(AutomationEntity, 'automation_id'),
  trigger: column.text<Automation['trigger']>(),
  triggered_at: column.timestamp(),
  status: column.text<Run['status']>().default('pending'),
  reason: column.text().nullable(),
  manual: column.boolean().default(false),
  ignore_conditions: column.boolean().default(false),
  failure: column.text().nullable(),
});
export type RunRow = RowOf<typeof AutomationRunEntity>;

export const CommandJobEntity = entity('command_jobs', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  api_key_id: column.integer().nullable(),
  group_id: column.integer().nullable(),
  command: column.text(),
  params: column.json<Record<string, unknown>>(),
  wake: column.boolean(),
  estimate: column.json<Estimate>().nullable(),
  idempotency_key: column.text().nullable(),
  digest: column.text(),
  created_at: column.timestamp(),
  expires_at: column.timestamp(),
  cancelled_at: column.timestamp().nullable(),
});
export type CommandJobRow = RowOf<typeof CommandJobEntity>;

export const QueuedCommandEntity = entity('command_queue', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  vehicle_id: column.reference(VehicleEntity),
  run_id: column.reference(AutomationRunEntity).nullable(),
  origin: column.text(),
  command: column.text(),
  params: column.sealed().nullable(),
  status: column.text<QueueStatus>().default('pending'),
  error: column.text().nullable(),
  attempts: column.integer().default(0),
  triggered_at: column.timestamp(),
  due_at: column.timestamp(),
  job_id: column.reference(CommandJobEntity).nullable(),
  error_code: column.text().nullable(),
  started_at: column.timestamp().nullable(),
});
export type QueuedCommandRow = RowOf<typeof QueuedCommandEntity>;
