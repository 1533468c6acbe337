export { checkSpec, evaluate, fieldsOf, RULES } from './table.js';
export {
  type Firing,
  type Moment,
  RULE_TYPES,
  type RuleEnv,
  RuleParams,
  type RuleSpec,
  type RuleState,
  type RuleType,
} from './types.js';
