import type { Output } from '@voltrail/client';
import { useApi } from './queries';

export type AiFeature = Output<'system.version'>['ai_features'][number];

/** The AI features that are on. Undefined until the server has answered. */
export function useAiFeatures(): readonly AiFeature[] | undefined {
  const { data, isError } = useApi('system.version');
  return data?.ai_features ?? (isError ? [] : undefined);
}

export function useAiFeature(feature: AiFeature): boolean {
  return useAiFeatures()?.includes(feature) ?? false;
}
