import { z } from 'zod';
import { RULE_TYPES, RuleParams } from '../../../domain/rules/index.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { RowOf } from '../../../platform/database/index.js';
import {
  defineResource,
  Id,
  period,
  type Resource,
  Timestamp,
  viewedJson,
} from '../../../platform/procedure/index.js';
import { CommandParams } from '../../../tesla/commands/index.js';
import { Missing } from '../../accounts/index.js';
import type { AlertRuleEntity } from '../entities.js';
import { alertDetails } from './details.js';

export const alert: Resource = defineResource({ name: 'alert', owner: 'user' });
export const alertRule: Resource = defineResource({ name: 'alert_rule', param: 'rule_id', owner: 'user' });

const RuleType = z
  .enum(RULE_TYPES)
  .meta({ id: 'AlertType', description: 'The condition that a rule watches for' });
const Severity = z
  .enum(['info', 'warning', 'critical'])
  .meta({ id: 'AlertSeverity', description: 'How urgent an alert is' });
const Command = z
  .object({
    command: z.string().max(100),
    params: CommandParams.default({}),
  })
  .describe('A command from the catalogue, with its parameters');

export const Alert = z
  .object({
    id: Id,
    vehicle_id: Id,
    rule_id: Id.nullable(),
    type: RuleType,
    severity: Severity,
    message: z.string(),
    data: viewedJson({
      field: 'details',
      description: "What raised the alert, by the alert's type",
      schema: alertDetails,
      read: (data, { type }) => ({ ...(data as object), type }),
      complete: true,
    }),
    read: z.boolean(),
    occurred_at: Timestamp,
    created_at: Timestamp,
  })
  .meta({ id: 'Alert', description: 'One firing of an alert rule for a vehicle' });
export type Alert = z.infer<typeof Alert>;

export const Condition = z.object({
  type: RuleType,
  threshold: z.number().nullish().describe('In SI units; ignored by types that need none'),
  geofence_id: Id.nullish(),
  params: RuleParams.optional(),
});

export const RuleInput = Condition.extend({
  name: z.string().trim().min(1).max(200),
  channel_ids: z.array(Id).max(100).nullish().describe('Null is every channel, and empty is none'),
  severity: Severity.optional(),
  command: Command.nullish().describe('Sent to the car when the rule fires'),
  enabled: z.boolean().optional(),
});

export const NewRule = RuleInput.extend({ vehicle_id: Id.optional(), group_id: Id.optional() });
export const RuleChange = RuleInput.partial().extend({
  rule_id: Id,
  vehicle_id: Id.nullish().describe('Moves the rule to this vehicle. Null changes nothing'),
  group_id: Id.nullish().describe('Moves the rule to this group. Null changes nothing'),
});
export const TrialInput = Condition.extend({ vehicle_id: Id, ...period });

export const AlertRule = z
  .object({
    id: Id,
    name: z.string(),
    type: RuleType,
    threshold: z.number().nullable(),
    vehicle_id: Id.nullable(),
    group_id: Id.nullable(),
    geofence_id: Id.nullable(),
    channel_ids: z.array(Id).nullable(),
    severity: Severity,
    params: viewedJson({
      field: 'parameters',
      description: "What the rule's type takes, beside `threshold` and `geofenceId`",
      schema: () => RuleParams,
      complete: true,
    }),
    command: viewedJson({
      field: 'action',
      description: 'The command that is sent to the car when the rule fires',
      schema: () => Command.extend({}).meta({ id: 'RuleAction', description: 'A command that a rule sends' }),
      complete: true,
    }),
    enabled: z.boolean(),
    missing: Missing,
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({
    id: 'AlertRule',
    description: 'A condition that raises alerts for a vehicle or a group, and where they are sent',
  });
export type AlertRule = z.infer<typeof AlertRule>;

export type RuleRow = RowOf<typeof AlertRuleEntity>;

export const Trial = z
  .object({
    firings: z.array(
      z
        .object({ at: Timestamp, message: z.string() })
        .meta({ id: 'AlertTrialFiring', description: 'One moment at which a rule would have fired' }),
    ),
    truncated: z.boolean(),
  })
  .meta({ id: 'AlertTrial', description: 'When a rule would have fired over past data' });
export type Trial = z.infer<typeof Trial>;

export const alertRulesChanged = defineTopic('alertRulesChanged');
export const alertRaised = defineTopic<{ ownerId: number; alert: Alert }>('alert');
