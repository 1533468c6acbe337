export { applyEdits, type Entry } from './apply.js';
export { distanceCorrection, MIN_CORRECTION_M } from './correction.js';
export * from './edit.js';
export { lastSign } from './reshape.js';
export { type Surveyor, survey } from './survey.js';
