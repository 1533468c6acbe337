import { z } from 'zod';
import { faultOf, providerFetch, tooSlow } from './faults.js';
import type { ProviderSettings } from './settings.js';

const LONGEST_WAIT_S = 10;
const ModelList = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export const ProviderHealth = z
  .object({
    status: z
      .enum(['ok', 'model_not_listed', 'not_configured'])
      .meta({ id: 'AiProviderStatus', description: 'Whether the AI provider is ready for use' }),
    provider: z.string().nullable(),
    model: z.string().nullable(),
    model_listed: z.boolean().nullable(),
    message: z.string(),
  })
  .meta({
    id: 'AiProviderHealth',
    description: 'Whether the AI provider answers and offers the chosen model',
  });
export type ProviderHealth = z.infer<typeof ProviderHealth>;

async function listModels({ kind, baseUrl, apiKey, timeoutSeconds }: ProviderSettings): Promise<string[]> {
  const seconds = Math.min(timeoutSeconds, LONGEST_WAIT_S);
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const headers: Record<string, string> =
    kind === 'anthropic'
      ? { 'x-api-key': apiKey ?? '', 'anthropic-version': '2023-06-01' }
      : apiKey
        ? { authorization: `Bearer ${apiKey}` }
        : {};
  try {
    const response = await providerFetch()(`${baseUrl}/models${kind === 'anthropic' ? '?limit=1000' : ''}`, {
      headers,
      signal,
    });
    return (ModelList.parse(await response.json()).data ?? []).map(({ id }) => id);
  } catch (error) {
    throw signal.aborted ? tooSlow(seconds) : faultOf(error);
  }
}

export async function providerHealth(settings: ProviderSettings | null): Promise<ProviderHealth> {
  if (!settings) {
    const message = 'No model provider is configured. MCP needs none.';
    return { status: 'not_configured', provider: null, model: null, model_listed: null, message };
  }
  const { kind, model } = settings;
  // Ollama lists a model with its tag, and Anthropic with its date.
  const listed = (await listModels(settings)).some(
    (id) => id === model || id.replace(/:latest$|-\d{8}$/, '') === model,
  );
  return {
    status: listed ? 'ok' : 'model_not_listed',
    provider: kind,
    model,
    model_listed: listed,
    message: listed
      ? 'The provider answers and lists the model.'
      : 'The provider answers, but does not list AI_MODEL.',
  };
}
