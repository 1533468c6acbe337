import { AppError, defineError } from '../../../domain/errors.js';
import { type Redacted, Redactor, StreamRestorer } from '../../../domain/redaction.js';
import type { Json } from '../../../domain/signals/types.js';
import { visibleVehicleIds } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { Budget } from '../../accounts/index.js';
import { driversOf } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { cancelled, providerNonsense, providerUnavailable } from './faults.js';
import { type ProviderHealth, providerHealth } from './health.js';
import { buildPrompt, type Mask, NO_MASK, type Outcome, type Round } from './prompt.js';
import { type ProviderSettings, providerSettings } from './settings.js';
import { step, type ToolCall } from './step.js';
import type { Conversation, ModelTool } from './types.js';

const tooManyTurns = defineError(
  'AI_RATE_LIMITED',
  429,
  'You have asked the model too often. Try again later.',
);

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

export class Ai {
  private readonly settings: ProviderSettings | null;
  private readonly turns: Budget;

  /** Throws when a feature that is on lacks a setting. */
  constructor(private readonly needs: Needs<'config' | 'db' | 'clock' | 'bus' | 'geofences' | 'directory'>) {
    this.settings = providerSettings(needs.config);
    const perMinute = needs.config.AI_RATE_LIMIT_PER_MIN;
    this.turns = new Budget('ai', perMinute, needs.bus.redis, (retryAfterSeconds) =>
      tooManyTurns(
        `You are over your limit of ${perMinute} AI requests a minute. Try again in ${retryAfterSeconds} s.`,
        { retryAfterSeconds },
      ),
    );
  }

  health(): Promise<ProviderHealth> {
    return providerHealth(this.settings);
  }

  /** One turn: asks the model, and runs the tools it calls, until it answers. `redacted` is all that was hidden. */
  async converse(
    userId: number,
    conversation: Conversation,
  ): Promise<{ text: string; redacted: readonly Redacted[] }> {
    const { tools = [], maxSteps = MAX_STEPS, signal, onText } = conversation;
    if (!this.settings) throw providerUnavailable('No model provider is configured. Set AI_PROVIDER.');
    await this.turns.spend(String(userId));
    const mask = await this.maskFor(userId, conversation);
    const rounds: Round[] = [];
    let answer = '';
    const say = (text: string): void => {
      answer += text;
      if (text) onText?.(text);
    };
    for (let count = 1; count <= maxSteps; count++) {
      const prompt = buildPrompt(conversation, rounds, mask);
      const restorer = new StreamRestorer(mask);
      const calls: ToolCall[] = [];
      let said = '';
      for await (const part of step(this.needs, this.settings, prompt, signal)) {
        if (typeof part !== 'string') {
          calls.push(part);
          continue;
        }
        const startsParagraph = part && !said && rounds.some(({ text }) => text);
        said += part;
        say(restorer.push(startsParagraph ? `\n\n${part}` : part));
      }
      say(restorer.end());
      if (!calls.length) {
        if (said.trim()) return { text: answer, redacted: mask.values };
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

  private async maskFor(userId: number, { known }: Conversation): Promise<Mask> {
    if (!this.needs.config.AI_REDACTION_ENABLED) return NO_MASK;
    // A question may name a geofence before any result has.
    const geofences = await this.needs.geofences.ofOwner(userId);
    const places = geofences.map(({ name }) => ({ kind: 'address' as const, value: name }));
    return new Redactor(known, [...places, ...(await this.labelsSeenBy(userId))]);
  }

  private async labelsSeenBy(userId: number): Promise<Redacted[]> {
    const { db, directory } = this.needs;
    const caller = await directory.callerFor(userId);
    const ids = caller ? visibleVehicleIds(caller) : [];
    const cars = await db.em().find(VehicleEntity, ids ? { id: ids } : {}, { fields: ['labels'] });
    const drivers = (await driversOf(db, ids)).flatMap((names) => names.split(' & '));
    const values = new Set([...cars.flatMap(({ labels }) => Object.values(labels)), ...drivers]);
    return [...values].map((value) => ({ kind: 'label', value }));
  }
}
