export { generateKey } from './key.js';
export { Secrets } from './secrets.js';
export { guardPlaintext, openSecrets, secretsFrom } from './start.js';
export { countByColumn, findLost, forget, forgetWithin, resealAll, type SealedColumn } from './stored.js';
