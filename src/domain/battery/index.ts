export * from './capacity.js';
export * from './curve.js';
export * from './leak.js';
export * from './statistics.js';
