import type { LanguageModel, ModelMessage } from 'ai';
import { isObject } from '../../../domain/signals/index.js';
import type { Json } from '../../../domain/signals/types.js';
import type { Needs } from '../needs.js';
import { cancelled, faultOf, providerFetch, providerNonsense, tooSlow } from './faults.js';
import type { ProviderSettings } from './settings.js';
import { reserve, type Tokens } from './spending.sql.js';
import type { ModelTool } from './types.js';

const MAX_OUTPUT_TOKENS = 4096;
/** What a provider adds to a prompt: its chat template, and its own instructions on using tools. */
const TEMPLATE_TOKENS = 1024;

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  tools: Omit<ModelTool, 'execute'>[];
}

export interface ToolCall {
  id: string;
  name: string;
  /** Null when they are no JSON object. */
  args: Record<string, Json> | null;
}

async function openModel(
  { kind, baseUrl: baseURL, model, apiKey }: ProviderSettings,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModel> {
  const options = { baseURL, fetch, ...(apiKey && { apiKey }) };
  if (kind === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(options).chat(model);
  if (kind === 'anthropic')
    return (await import('@ai-sdk/anthropic')).createAnthropic(options).messages(model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...options, name: kind, includeUsage: true }).chatModel(model);
}

/** One request to the provider, within the budget. Yields its text and its calls as they come. */
export async function* step(
  needs: Needs<'config' | 'db' | 'clock'>,
  settings: ProviderSettings,
  prompt: Prompt,
  signal: AbortSignal | undefined,
): AsyncGenerator<string | ToolCall, void> {
  let used: Tokens | undefined;
  const { streamText, jsonSchema } = await import('ai');
  // The SDK would print its warnings between the lines of the JSON log.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const model = await openModel(
    settings,
    providerFetch(() => {
      used = { input: 0, output: 0 };
    }),
  );
  if (signal?.aborted) throw cancelled();
  // No token is shorter than a byte.
  const settle = await reserve(needs, {
    input: Buffer.byteLength(JSON.stringify(prompt)) + TEMPLATE_TOKENS,
    output: MAX_OUTPUT_TOKENS,
  });
  const upstream = new AbortController();
  const abort = (): void => upstream.abort();
  const timer = setTimeout(abort, settings.timeoutSeconds * 1000);
  signal?.addEventListener('abort', abort);
  try {
    signal?.throwIfAborted();
    const { fullStream } = streamText({
      model,
      system: prompt.system,
      messages: prompt.messages,
      tools: Object.fromEntries(
        prompt.tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema) },
        ]),
      ),
      maxOutputTokens: MAX_OUTPUT_TOKENS,
      maxRetries: 0,
      abortSignal: upstream.signal,
      experimental_telemetry: { isEnabled: false },
      experimental_download: async (files) => files.map(() => null),
      // Errors arrive in the stream as well. The default prints them, request and all.
      onError: () => {},
    });
    let reason: string | undefined;
    for await (const part of fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') yield part.text;
      if (part.type === 'tool-call')
        yield {
          id: part.toolCallId,
          name: part.toolName,
          args: isObject(part.input) ? (part.input as ToolCall['args']) : null,
        };
      if (part.type === 'finish-step' && part.rawFinishReason) {
        reason = part.finishReason;
        const { inputTokens: input = 0, outputTokens: output = 0 } = part.usage;
        if (input > 0 && output > 0) used = { input, output };
      }
    }
    if (!reason || reason === 'error') throw faultOf(null);
    if (reason === 'length')
      throw providerNonsense("The model's reply was cut off at its length limit. Ask for less at once.");
    if (reason === 'content-filter')
      throw providerNonsense("The model provider's content filter stopped the reply.");
  } catch (error) {
    if (signal?.aborted) throw cancelled();
    throw upstream.signal.aborted ? tooSlow(settings.timeoutSeconds) : faultOf(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    abort();
    if (used) await settle(used);
  }
}
