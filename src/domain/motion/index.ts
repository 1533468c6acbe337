export { judgeFix } from './fixes.js';
export { isNewScale, judgeOdometer } from './odometer.js';
export * from './samples.js';
export { isBelieved, type Reading, type Trail } from './trail.js';
