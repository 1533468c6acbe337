export * from './capacity.js';
export * from './curve.js';
export * from './leak.js';
export * from './packs.js';
export * from './statistics.js';
export * from './visits.js';
