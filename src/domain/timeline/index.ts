export { advance, TIMELINE_VERSION } from './advance.js';
export { MAX_AC_W } from './charge-record.js';
export { LATE_FIRST_READING } from './counter.js';
export { TIMELINE_FIELDS } from './frame.js';
export { opensVisit } from './plug.js';
export { type Projection, project } from './project.js';
export * from './records.js';
export { initialState, resumeState, type TimelineState } from './state.js';
export type { Thresholds } from './thresholds.js';
