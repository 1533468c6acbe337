import type { ModelMessage } from 'ai';
import type { Redactor } from '../../../domain/redaction.js';
import type { Json } from '../../../domain/signals/types.js';
import type { Prompt, ToolCall } from './step.js';
import type { Conversation } from './types.js';

export type Mask = Pick<Redactor, 'values' | 'text' | 'json' | 'restore' | 'restoreJson'>;

const same = <Value>(value: Value): Value => value;
export const NO_MASK: Mask = { values: [], text: same, json: same, restore: same, restoreJson: same };

const PLACEHOLDER_NOTE =
  '\n\nPrivate values appear as placeholders in square brackets (VIN, COORD, PLACE, EMAIL or LABEL, with a number). ' +
  'Copy them exactly, in replies and in tool arguments, there as strings even where a number is expected. ' +
  'The user sees the real values. Never invent one.';

export interface Outcome {
  failed: boolean;
  result: Json;
}

/** A step in which the model called tools. */
export interface Round {
  text: string;
  calls: (ToolCall & Outcome)[];
}

function roundMessages({ text, calls }: Round, mask: Mask): ModelMessage[] {
  const hidden = calls.map(({ id, name, args, failed, result }) => ({
    call: { toolCallId: id, toolName: name },
    output: { type: failed ? ('error-json' as const) : ('json' as const), value: mask.json(result, args) },
    input: mask.json(args ?? {}),
  }));
  return [
    {
      role: 'assistant',
      content: [
        ...(text.trim() ? [{ type: 'text' as const, text: mask.text(text) }] : []),
        ...hidden.map(({ call, input }) => ({ type: 'tool-call' as const, ...call, input })),
      ],
    },
    { role: 'tool', content: hidden.map(({ call, output }) => ({ type: 'tool-result', ...call, output })) },
  ];
}

function render({ system, messages, data, tools = [] }: Conversation, rounds: Round[], mask: Mask): Prompt {
  const appendix = data === undefined ? '' : `\n\n${JSON.stringify(mask.json(data))}`;
  const last = messages.findLastIndex(({ role }) => role === 'user');
  const turns = messages.map(({ role, content }, index) => ({
    role,
    content: mask.text(content) + (index === last ? appendix : ''),
  }));
  return {
    system: mask.text(system) + (mask === NO_MASK ? '' : PLACEHOLDER_NOTE),
    // Anthropic refuses an empty message.
    messages: [
      ...turns.filter(({ content }) => content.trim()),
      ...rounds.flatMap((round) => roundMessages(round, mask)),
    ],
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description: mask.text(description),
      inputSchema,
    })),
  };
}

/** Built anew from the real values for each step, since a later result may teach what an earlier text holds. */
export function buildPrompt(conversation: Conversation, rounds: Round[], mask: Mask): Prompt {
  const known = mask.values.length;
  const prompt = render(conversation, rounds, mask);
  return mask.values.length === known ? prompt : render(conversation, rounds, mask);
}
