import { RULES } from '../../src/domain/rules/index.js';
import { HEADER } from './sdk-types.js';

/** What a form needs of the rule table, which the API does not serve. */
export function printRuleTable(): string {
  const entries = Object.entries(RULES).map(
    ([type, { defaultThreshold = null, takes }]) =>
      `  ${type}: { defaultThreshold: ${defaultThreshold}, takes: ${JSON.stringify(takes)} },`,
  );
  return `${HEADER}import type { AlertType, Procedures } from './procedures.js';

export type RuleParams = NonNullable<Procedures['alertRules.create']['input']['params']>;

export interface RuleTraits {
  /** In SI units. Null where the rule needs a threshold, or reads none. */
  defaultThreshold: number | null;
  /** What the rule accepts besides a threshold. */
  takes: readonly (keyof RuleParams | 'geofence_id')[];
}

/** Each type of alert rule. */
export const RULES: Record<AlertType, RuleTraits> = {
${entries.join('\n')}
};`;
}
