import { notFound } from '../../domain/errors.js';
import type { AiFeature, Config } from '../config/index.js';

export function assertFeatureOn(config: Config, features: readonly AiFeature[] | undefined): void {
  if (!features || features.some((feature) => config.AI_FEATURES.includes(feature))) return;
  throw notFound('This feature is off. The setting AI_FEATURES turns it on.');
}
