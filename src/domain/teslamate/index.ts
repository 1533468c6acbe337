export { isFastCharging } from './charger.js';
export type { ActiveRoute } from './driving.js';
export { type StatusInput, signalsFrom } from './input.js';
export { MAX_TESLAMATE_ID, topicIds } from './topic-ids.js';
export { payloadOf, type StatusValues, statusValues, VALUE_NAMES, type ValueName } from './values.js';
