import { z } from 'zod';
import type { Json } from '../../../domain/signals/index.js';
import { can, Id, JsonValue, procedure, router, visible } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { describeCommands } from '../../connection/index.js';
import { wholeReply } from './reply.js';
import { KINDS, Kind } from './rule-checks.js';
import { choicesOf, SYSTEM, signalNames } from './rule-prompt.js';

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

const Draft = z
  .object({
    kind: Kind.nullable().describe('Null when the model made no draft'),
    draft: JsonValue.describe('The body for POST /alerts/rules or POST /automations, or null'),
    explanation: z.string().describe("The model's words, as plain text"),
  })
  .meta({ id: 'AiDraft' });

export const aiRulesRouter = router({
  draft: procedure({
    tag: 'Helix',
    feature: ['rules'],
    summary: 'Turn a sentence into a draft alert rule or automation',
    description: 'The draft has passed the checks of its create call. Nothing is stored.',
    route: 'POST /ai/rules/draft',
    errors: [429, 502, 503],
    access: can.write(visible(vehicle)),
  })
    .input(
      z.object({
        text: z.string().trim().min(1).max(2000),
        kind: Kind.optional().describe('Without it, the model chooses'),
        vehicle_id: Id.optional(),
      }),
    )
    .output(Draft)
    .mutation(async ({ ctx, input, signal }) => {
      const { ai, tools } = ctx.services;
      const choices = await choicesOf(ctx, input.vehicle_id);
      let accepted: { kind: Kind | null; draft: Json } = { kind: null, draft: null };

      const drafters = (input.kind ? [input.kind] : Kind.options).map((kind) => {
        const { create, check } = KINDS[kind];
        const real = tools.find(create);
        if (!real) throw new Error(`${create} is not among the tools`);
        return {
          name: `draft_${kind}`,
          description: `Submit a draft ${kind.replace('_', ' ')} to be checked`,
          inputSchema: real.inputSchema,
          async execute(given: unknown): Promise<Json> {
            const { args } = await tools.check(ctx, create, given);
            await check(ctx, args, choices);
            accepted = { kind, draft: args };
            return { accepted: true };
          },
        };
      });

      const explanation = await wholeReply(
        ai.converse(ctx, {
          system: SYSTEM,
          messages: [{ role: 'user', content: input.text }],
          data: choices,
          tools: [...drafters, ...LOOK_UPS],
          maxSteps: MAX_STEPS,
          signal,
        }),
      );
      return { ...accepted, explanation };
    }),
});
