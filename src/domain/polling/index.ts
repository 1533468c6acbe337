export * from './activity.js';
export * from './memory.js';
export * from './news.js';
export * from './pace.js';
export * from './plan.js';
