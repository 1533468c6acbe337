export { ApiKeys } from './check.js';
export { apiKeysRouter } from './router.js';
