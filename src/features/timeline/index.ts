export { computeHistory } from './compute.js';
export { EDIT_STATUSES, type StoredEdit, surveyorOf } from './edits.js';
export { type Enricher, type MergeListener, TimelineHooks } from './hooks.js';
export { rangeOf, recordReader } from './queries.js';
export { enforceRetention, retainedFrom } from './retention.js';
export { adoptRules, rulesFrom } from './rules.js';
export { type Change, ChargingSession, Drive, Gap, StateSpan, TABLES } from './schema.js';
export { timelineStep } from './step.js';
