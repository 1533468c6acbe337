export { mergeLogbook } from './merge.js';
export { logbookRouter } from './router.js';
