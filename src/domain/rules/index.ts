export { compare } from './signal.js';
export { checkSpec, defaultSeverity, evaluate, fieldsOf } from './table.js';
export {
  type EndedDrive,
  type Firing,
  type Health,
  type Moment,
  type Outcome,
  RULE_TYPES,
  type RuleEnv,
  RuleParams,
  type RuleSpec,
  type RuleState,
  type RuleType,
  type Severity,
} from './types.js';
