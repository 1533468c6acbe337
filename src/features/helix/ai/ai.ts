import { AppError } from '../../../domain/errors.js';
import { Redactor, StreamRestorer } from '../../../domain/redaction.js';
import type { Json } from '../../../domain/signals/types.js';
import type { Platform } from '../../../platform/platform.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import { cancelled, providerNonsense, providerUnavailable } from './faults.js';
import { type ProviderHealth, providerHealth } from './health.js';
import { buildPrompt, type Mask, NO_MASK, type Outcome, type Round } from './prompt.js';
import { type ProviderSettings, providerSettings } from './settings.js';
import { step, type ToolCall } from './step.js';
import { TurnLimit } from './turn-limit.js';
import type { Conversation, ModelTool } from './types.js';

const MAX_STEPS = 8;
const MAX_CALLS_A_STEP = 16;

const failure = (code: string, message: string): Outcome => ({
  failed: true,
  result: { error: { code, message } },
});

async function run({ name, args }: ToolCall, tools: ModelTool[], mask: Mask): Promise<Outcome> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return failure('UNKNOWN_TOOL', `There is no tool named ${name}.`);
  if (!args) return failure('BAD_REQUEST', 'The arguments must be one valid JSON object.');
  try {
    return { failed: false, result: await tool.execute(mask.restoreJson(args) as Record<string, Json>) };
  } catch (error) {
    if (error instanceof AppError) return failure(error.code, error.message);
    throw error;
  }
}

async function maskFor({ services, caller }: CallContext, { known }: Conversation): Promise<Mask> {
  if (!services.config.AI_REDACTION_ENABLED) return NO_MASK;
  // A question may name a geofence before any result has.
  const geofences = await services.geofences.ofOwner(caller.userId);
  return new Redactor(
    known,
    geofences.map(({ name }) => ({ kind: 'address', value: name })),
  );
}

export class Ai {
  private readonly settings: ProviderSettings | null;
  private readonly turns: TurnLimit;

  /** Throws when a feature that is on lacks a setting. */
  constructor(private readonly platform: Platform) {
    this.settings = providerSettings(platform.config);
    this.turns = new TurnLimit(platform);
  }

  health(): Promise<ProviderHealth> {
    return providerHealth(this.settings);
  }

  /** One turn: asks the model, and runs the tools it calls, until it answers. Yields the text in pieces. */
  async *converse(ctx: CallContext, conversation: Conversation): AsyncGenerator<{ text: string }, void> {
    const { tools = [], maxSteps = MAX_STEPS, signal, known = [], onRedacted } = conversation;
    if (!this.settings) throw providerUnavailable('No model provider is configured. Set AI_PROVIDER.');
    await this.turns.spend(ctx.caller.userId);
    const mask = await maskFor(ctx, conversation);
    const rounds: Round[] = [];
    let reported = known.length;
    for (let count = 1; count <= maxSteps; count++) {
      const prompt = buildPrompt(conversation, rounds, mask);
      if (mask.values.length > reported) await onRedacted?.([...mask.values]);
      reported = mask.values.length;

      const restorer = new StreamRestorer(mask);
      const calls: ToolCall[] = [];
      let said = '';
      for await (const part of step(this.platform, this.settings, prompt, signal)) {
        if (typeof part !== 'string') {
          calls.push(part);
          continue;
        }
        const startsParagraph = part && !said && rounds.some(({ text }) => text);
        said += part;
        const text = restorer.push(startsParagraph ? `\n\n${part}` : part);
        if (text) yield { text };
      }
      const rest = restorer.end();
      if (rest) yield { text: rest };
      if (!calls.length) {
        if (said.trim()) return;
        throw providerNonsense('The model gave an empty reply.');
      }
      // The model would never see these results.
      if (count === maxSteps) break;

      const round: Round = { text: said, calls: [] };
      for (const [index, call] of calls.entries()) {
        if (signal?.aborted) throw cancelled();
        const outcome =
          index < MAX_CALLS_A_STEP
            ? await run(call, tools, mask)
            : failure('BAD_REQUEST', `At most ${MAX_CALLS_A_STEP} calls run in one step.`);
        round.calls.push({ ...call, ...outcome });
      }
      rounds.push(round);
    }
    throw providerNonsense(`The model did not reach an answer in ${maxSteps} steps.`);
  }
}
