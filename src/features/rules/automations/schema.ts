import { z } from 'zod';
import { COMPARISONS } from '../../../domain/conditions.js';
import { CronExpression } from '../../../domain/cron.js';
import {
  defineResource,
  Id,
  JsonValue,
  type Resource,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { CommandParams } from '../../../tesla/commands/index.js';
import { Missing } from '../../accounts/index.js';
import { QueueStatus } from '../command-queue/command-action.js';

export const automation: Resource = defineResource({ name: 'automation', owner: 'user' });

/** An alert rule, under the name that this route's error code has. */
export const triggerRule: Resource = defineResource({
  name: 'trigger_rule',
  param: 'rule_id',
  table: 'alert_rules',
  owner: 'user',
});

const Trigger = z
  .enum(['rule', 'cron', 'webhook'])
  .meta({ id: 'AutomationTrigger', description: 'What starts an automation' });
const TimeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Expected a time such as 07:30');

const conditionShape = {
  type: z
    .enum(['place', 'time', 'signal'])
    .meta({ id: 'AutomationConditionType', description: 'What a condition of an automation tests' }),
  geofence_id: Id.optional(),
  inside: z.boolean().optional().describe('False asks for the car to be elsewhere'),
  after: TimeOfDay.optional(),
  before: TimeOfDay.optional(),
  weekdays: z.array(z.int32().min(1).max(7)).min(1).max(7).optional().describe('1 is Monday'),
  field: z.string().min(1).max(100).optional(),
  operator: z
    .enum(COMPARISONS)
    .meta({ id: 'AutomationComparison', description: 'How a condition compares a signal with its value' })
    .optional(),
  value: JsonValue.optional().describe("In the signal's SI unit"),
  max_age_s: z.int32().positive().optional().describe('An older reading counts as unknown'),
};
const Condition = z.object(conditionShape).meta({
  id: 'AutomationCondition',
  description: 'A test of time, place or a signal that must hold for an automation to run',
});

const actionShape = {
  type: z
    .enum(['command', 'notification'])
    .meta({ id: 'AutomationActionType', description: 'What a step of an automation does' }),
  command: z.string().max(100).optional(),
  params: CommandParams.optional(),
  message: z.string().trim().min(1).max(1000).optional(),
};
const Action = z
  .object(actionShape)
  .meta({ id: 'AutomationAction', description: 'One step of an automation: a command or a notification' });
export type Action = z.infer<typeof Action>;

export const AutomationInput = z.object({
  name: z.string().trim().min(1).max(100),
  vehicle_id: Id,
  enabled: z.boolean().optional(),
  trigger: Trigger,
  rule_id: Id.nullish(),
  cron: CronExpression.nullish(),
  // Strict, since a misspelt key would quietly loosen a condition.
  conditions: z
    .array(z.strictObject(conditionShape).describe('A test that must hold for the automation to run'))
    .max(10)
    .optional(),
  actions: z
    .array(z.strictObject(actionShape).describe('A command to send, or a notification'))
    .min(1)
    .max(10),
  channel_ids: z.array(Id).max(50).nullish().describe('Null means all your channels'),
});
export type AutomationInput = z.infer<typeof AutomationInput>;

export const Automation = z
  .object({
    id: Id,
    name: z.string(),
    vehicle_id: Id,
    enabled: z.boolean(),
    trigger: Trigger,
    rule_id: Id.nullable(),
    cron: z.string().nullable(),
    next_run_at: Timestamp.nullable(),
    conditions: z.array(Condition),
    actions: z.array(Action),
    channel_ids: z.array(Id).nullable(),
    missing: Missing,
    webhook_token: z.string().nullable().describe('Only in the reply that made it'),
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({
    id: 'Automation',
    description: 'Actions that run for a vehicle on a trigger, when its conditions hold',
  });
export type Automation = z.infer<typeof Automation>;

export const Run = z
  .object({
    id: Id,
    automation_id: Id,
    vehicle_id: Id,
    trigger: Trigger,
    triggered_at: Timestamp,
    status: z
      .enum(['pending', 'ran', 'skipped', 'expired'])
      .meta({ id: 'AutomationRunStatus', description: "What became of an automation's run" }),
    reason: z.string().nullable(),
    outcome: z.enum(['running', 'succeeded', 'failed', 'skipped']).meta({
      id: 'AutomationRunOutcome',
      description: 'How a run ended, its commands included. One whose status is `ran` may yet have failed',
    }),
    failure: z.string().nullable().describe('Why it failed'),
    manual: z.boolean().describe('Whether it was started by hand'),
    commands: z.array(
      z
        .object({ command: z.string(), status: QueueStatus, error: z.string().nullable() })
        .meta({ id: 'QueuedCommand', description: "A command of an automation's run, and how far it got" }),
    ),
  })
  .meta({
    id: 'AutomationRun',
    description: 'One triggering of an automation, with what became of its commands',
  });
export type Run = z.infer<typeof Run>;

export const DryRun = z
  .object({
    would_run: z.boolean(),
    reason: z.string().nullable(),
    conditions: z.array(
      Condition.extend({ holds: z.boolean().nullable().describe('Null is unknown') }).meta({
        id: 'CheckedCondition',
        description: "An automation's condition, and whether it holds now",
      }),
    ),
    actions: z.array(Action),
    commands_blocked: z.string().nullable().describe('Why its commands would not be sent now'),
  })
  .meta({ id: 'AutomationDryRun', description: 'What an automation would do now, and why. Nothing is sent' });
export type DryRun = z.infer<typeof DryRun>;

export const Preset = z
  .object({
    name: z.string(),
    trigger: Trigger,
    cron: z.string().nullable(),
    conditions: z.array(Condition),
    actions: z.array(Action),
  })
  .meta({ id: 'AutomationPreset', description: 'A ready-made automation to start from' });
export type Preset = z.infer<typeof Preset>;
