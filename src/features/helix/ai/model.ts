import type { LanguageModel } from 'ai';
import type { ProviderSettings } from './settings.js';

export async function openModel(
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
