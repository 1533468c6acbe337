import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import type { Json } from '../../../domain/signals/index.js';
import { type CallContext, type Caller, Id, JsonValue } from '../../../platform/procedure/index.js';
import { describeCommands } from '../../connection/index.js';
import { AutomationInput, checkAction, RuleInput, specOf } from '../../rules/index.js';
import type { Ai } from '../ai/ai.js';
import type { ModelTool } from '../ai/types.js';
import type { Needs } from '../needs.js';
import type { Tools } from '../tools/tools.js';
import { type Choices, choicesOf, SYSTEM, signalNames } from './rule-prompt.js';

export type DraftNeeds = Needs<'db' | 'fleet' | 'geofences' | 'settings' | 'directory' | 'automations'> & {
  ai: Ai;
  tools: Tools;
};

const Kind = z
  .enum(['alert_rule', 'automation'])
  .meta({ id: 'AiDraftKind', description: 'What the assistant drafted' });

export const DraftRequest = z.object({
  text: z.string().trim().min(1).max(2000),
  kind: Kind.optional().describe('Without it, the model chooses'),
  vehicle_id: Id.optional(),
});

export const Draft = z
  .object({
    kind: Kind.nullable().describe('Null when the model made no draft'),
    draft: JsonValue.describe('The body for POST /alerts/rules or POST /automations, or null'),
    explanation: z.string().describe("The model's words, as plain text"),
  })
  .meta({
    id: 'AiDraft',
    description: 'A rule or automation that the assistant drafted from a sentence. Nothing is saved yet',
  });
type Draft = z.infer<typeof Draft>;

/** Room for two look-ups, a draft, two corrections and the closing sentence. */
const MAX_STEPS = 6;
const NO_INPUT = { type: 'object', properties: {} } as const;

const LOOK_UPS = [
  {
    name: 'list_signals',
    description: 'List the signals, each with its unit or its values',
    inputSchema: NO_INPUT,
    execute: async (): Promise<Json> => signalNames(),
  },
  {
    name: 'list_commands',
    description: 'List the commands that may run unattended, and their parameters',
    inputSchema: NO_INPUT,
    execute: async (): Promise<Json> => describeCommands().filter(({ destructive }) => !destructive) as Json,
  },
];

const RuleDraft = RuleInput.extend({ vehicle_id: Id.optional(), group_id: Id.optional() });

function offeredVehicle({ vehicles }: Choices, id: number | undefined): number {
  const found = vehicles.find((vehicle) => vehicle.id === id);
  if (!found) throw badRequest('vehicle_id: Expected one of the vehicles in the data.');
  return found.id;
}

async function checkRule(needs: DraftNeeds, caller: Caller, args: unknown, choices: Choices): Promise<void> {
  const rule = RuleDraft.parse(args);
  if (rule.group_id !== undefined) throw badRequest('group_id: A draft is for one vehicle.');
  const vehicleId = offeredVehicle(choices, rule.vehicle_id);
  specOf(rule);
  if (rule.command) await checkAction(needs, caller, [vehicleId], rule.command);
}

const checkAutomation: typeof checkRule = async ({ automations }, caller, args, choices) => {
  const automation = AutomationInput.parse(args);
  offeredVehicle(choices, automation.vehicle_id);
  await automations.check(caller, automation, {
    ruleVehicleId: choices.alert_rules.find(({ id }) => id === automation.rule_id)?.vehicle_id,
    geofenceIds: choices.geofences.map(({ geofence_id }) => geofence_id),
  });
};

/** Each kind's create procedure, and the checks that its handler makes beyond schema and rights. */
const KINDS = {
  alert_rule: { create: 'alertRules_create', check: checkRule },
  automation: { create: 'automations_create', check: checkAutomation },
};

export async function draftRule(
  needs: DraftNeeds,
  ctx: CallContext,
  request: z.infer<typeof DraftRequest>,
  signal: AbortSignal | undefined,
): Promise<Draft> {
  const choices = await choicesOf(needs, ctx.caller, request.vehicle_id);
  let accepted: Pick<Draft, 'kind' | 'draft'> = { kind: null, draft: null };
  const drafters = (request.kind ? [request.kind] : Kind.options).map((kind): ModelTool => {
    const { create, check } = KINDS[kind];
    const real = needs.tools.find(create);
    if (!real) throw new Error(`${create} is not among the tools`);
    return {
      name: `draft_${kind}`,
      description: `Submit a draft ${kind.replace('_', ' ')} to be checked`,
      inputSchema: real.inputSchema,
      async execute(given) {
        const { args } = await needs.tools.check(ctx, create, given);
        await check(needs, ctx.caller, args, choices);
        accepted = { kind, draft: args };
        return { accepted: true };
      },
    };
  });
  const { text } = await needs.ai.converse(ctx.caller.userId, {
    system: SYSTEM,
    messages: [{ role: 'user', content: request.text }],
    data: choices,
    tools: [...drafters, ...LOOK_UPS],
    maxSteps: MAX_STEPS,
    signal,
  });
  return { ...accepted, explanation: text.trim() };
}
