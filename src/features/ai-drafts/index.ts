export { aiRulesRouter } from './rules-router.js';
export { summariesRouter } from './summaries-router.js';
