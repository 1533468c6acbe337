import { OperatorError } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';

type ProviderKind = NonNullable<Config['AI_PROVIDER']>;

export interface ProviderSettings {
  kind: ProviderKind;
  /** With its version, and no slash at the end. */
  baseUrl: string;
  model: string;
  apiKey: string | undefined;
  timeoutSeconds: number;
}

const DEFAULT_URLS: Partial<Record<ProviderKind, string>> = {
  openai: 'https://api.openai.com',
  anthropic: 'https://api.anthropic.com',
  ollama: 'http://localhost:11434',
};

function withVersion(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  const path = pathname.replace(/\/+$/, '');
  return origin + (/\/v\d\w*(?:\/|$)/.test(path) ? path : `${path}/v1`);
}

/** Null when no provider is set up and no feature needs one. */
export function providerSettings(config: Config): ProviderSettings | null {
  const { AI_PROVIDER: kind, AI_MODEL: model, AI_API_KEY: apiKey } = config;
  const url = config.AI_BASE_URL ?? (kind && DEFAULT_URLS[kind]);
  const missing = [
    !kind && 'AI_PROVIDER',
    !model && 'AI_MODEL',
    kind && !url && 'AI_BASE_URL',
    (kind === 'openai' || kind === 'anthropic') && !apiKey && 'AI_API_KEY',
  ].filter(Boolean);
  const needy = config.AI_FEATURES.filter((feature) => feature !== 'mcp');
  if (needy.length) {
    if (missing.length)
      throw new OperatorError(
        `AI_FEATURES has ${needy.join(', ')}, which needs a model provider. Set ${missing.join(' and ')}.`,
      );
    if (
      config.AI_DAILY_BUDGET_USD !== undefined &&
      (config.AI_INPUT_USD_PER_MTOK === undefined || config.AI_OUTPUT_USD_PER_MTOK === undefined)
    )
      throw new OperatorError(
        "AI_DAILY_BUDGET_USD needs the model's prices. Set AI_INPUT_USD_PER_MTOK and AI_OUTPUT_USD_PER_MTOK.",
      );
  }
  if (!kind || !model || !url || missing.length) return null;
  return { kind, model, apiKey, baseUrl: withVersion(url), timeoutSeconds: config.AI_TIMEOUT_S };
}
