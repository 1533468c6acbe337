export { accountFile } from './account-file.js';
export { ACCOUNT_FORMAT, AccountHeader, AccountRecord } from './account-schema.js';
export { restoreAdditions } from './additions.js';
export { portableRouter } from './router.js';
export { SETTINGS_FORMAT } from './settings-schema.js';
export { PARQUET_COLUMNS, SIGNAL_COLUMNS } from './signal-rows.js';
export { signalsFile } from './signals-file.js';
export { newerVersion } from './versions.js';
