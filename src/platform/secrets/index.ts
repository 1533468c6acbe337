export { type KeyPair, Keyring } from './keyring.js';
export { ensureSealingKey, readSealingKey } from './sealing-key.js';
export { Secrets } from './secrets.js';
export { guardPlaintext } from './start.js';
export { countByColumn, findLost, forgetWithin, resealAll } from './stored.sql.js';
