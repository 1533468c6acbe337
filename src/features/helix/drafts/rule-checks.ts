import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { type CallContext, Id } from '../../../platform/procedure/index.js';
import { AutomationInput, checkAction, RuleInput, specOf } from '../../rules/index.js';
import type { Choices } from './rule-prompt.js';

const RuleDraft = RuleInput.extend({ vehicle_id: Id.optional(), group_id: Id.optional() });

function offeredVehicle({ vehicles }: Choices, id: number | undefined): number {
  const found = vehicles.find((vehicle) => vehicle.id === id);
  if (!found) throw badRequest('vehicle_id: Expected one of the vehicles in the data.');
  return found.id;
}

async function checkRule({ services, caller }: CallContext, args: unknown, choices: Choices): Promise<void> {
  const rule = RuleDraft.parse(args);
  if (rule.group_id !== undefined) throw badRequest('group_id: A draft is for one vehicle.');
  const vehicleId = offeredVehicle(choices, rule.vehicle_id);
  specOf(rule);
  if (rule.command) await checkAction(services, caller, [vehicleId], rule.command);
}

async function checkAutomationDraft(ctx: CallContext, args: unknown, choices: Choices): Promise<void> {
  const automation = AutomationInput.parse(args);
  offeredVehicle(choices, automation.vehicle_id);
  await ctx.services.automations.check(ctx.caller, automation, {
    ruleVehicleId: choices.alert_rules.find(({ id }) => id === automation.rule_id)?.vehicle_id,
    geofenceIds: choices.geofences.map(({ geofence_id }) => geofence_id),
  });
}

export const Kind = z.enum(['alert_rule', 'automation']).meta({ id: 'AiDraftKind' });
export type Kind = z.infer<typeof Kind>;

/** Each kind's create procedure, and the checks that its handler makes beyond schema and rights. */
export const KINDS: Record<Kind, { create: string; check: typeof checkRule }> = {
  alert_rule: { create: 'alertRules_create', check: checkRule },
  automation: { create: 'automations_create', check: checkAutomationDraft },
};
