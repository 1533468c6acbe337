import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  referredBy,
  referringTo,
  visible,
} from '../../../platform/procedure/index.js';
import { FLEET, filteredVehicleIds, fleetFilter, group, MoveTo, vehicle } from '../../accounts/index.js';
import { channel } from '../../notify/index.js';
import { geofence } from '../../places/index.js';
import type { Alerts } from './alerts.js';
import type { AlertRules } from './rules.js';
import { AlertRule, alertRule, NewRule, RuleChange, Trial, TrialInput } from './schema.js';
import { type TrialNeeds, tryRule } from './trial.js';

const procedure = procedureWith({ tag: 'Alerts' });
const ById = z.object({ rule_id: Id });
const REFERENCES = [geofence, { ...channel, param: 'channel_ids' }];

export const alertRulesRouter = (needs: TrialNeeds, rules: AlertRules, alerts: Alerts): Procedures => ({
  list: procedure({
    summary: 'List your alert rules',
    route: 'GET /alerts/rules',
    relations: [
      referredBy('rule_id'),
      referringTo('Vehicle', 'alert_rules', 'vehicle_id'),
      referringTo('Group', 'alert_rules', 'group_id'),
      referringTo('Geofence', 'alert_rules', 'geofence_id'),
      referringTo('NotificationChannel', 'alert_rules', 'channel_ids'),
    ],
    description: 'With a filter, the rules that watch one of those vehicles, by itself or in a group.',
    access: can.read(...FLEET),
  })
    .input(z.object(fleetFilter))
    .output(z.array(AlertRule))
    .query(({ ctx, input }) => rules.list(ctx.caller, filteredVehicleIds(ctx.caller, input))),

  get: procedure({
    summary: 'Get an alert rule',
    route: 'GET /alerts/rules/{rule_id}',
    access: can.read(alertRule),
  })
    .input(ById)
    .output(AlertRule)
    .query(({ ctx, input }) => rules.get(ctx.caller, input.rule_id)),

  create: procedure({
    summary: 'Create an alert rule for a vehicle or a group',
    route: 'POST /alerts/rules',
    status: 201,
    access: can.write(visible(vehicle), visible(group), ...REFERENCES),
  })
    .input(NewRule)
    .output(AlertRule)
    .mutation(({ ctx, input }) => rules.create(ctx.caller, input)),

  update: procedure({
    summary: 'Change an alert rule',
    description: 'Fields that are left out stay as they are. A new condition starts afresh.',
    route: 'PUT /alerts/rules/{rule_id}',
    access: can.write(alertRule, visible(vehicle), visible(group), ...REFERENCES),
  })
    .input(RuleChange)
    .output(AlertRule)
    .mutation(({ ctx, input }) => rules.change(ctx.caller, input)),

  delete: procedure({
    summary: 'Delete an alert rule',
    route: 'DELETE /alerts/rules/{rule_id}',
    access: can.write(alertRule, { ...alertRule, param: 'move_to' }),
  })
    .input(ById.extend({ move_to: MoveTo }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await rules.delete(ctx.caller, input.rule_id, input.move_to);
      return { message: 'The rule was deleted.' };
    }),

  preview: procedure({
    summary: 'Show when a rule would have fired',
    description: 'By default over the last 30 days. Nothing is stored or sent.',
    route: 'POST /alerts/rules/preview',
    access: can.read(vehicle, geofence),
  })
    .input(TrialInput)
    .output(Trial)
    .query(({ ctx, input }) => tryRule(needs, alerts, ctx.caller.userId, input)),
});
