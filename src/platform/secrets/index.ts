export { generateKey } from './key.js';
export { Secrets } from './secrets.js';
export { guardPlaintext, secretsFrom } from './start.js';
export { countByColumn, findLost, forget, forgetWithin, resealAll } from './stored.sql.js';
