export { backUpBeforeMigrating, backupFolder } from './before-migrating.js';
export { readGeneration, readInstallId } from './catalog.sql.js';
export type { BackupInfo } from './format.js';
export type { KeepLive, LiveInstall } from './live.sql.js';
export { inspectBackup } from './read.js';
export { type Identity, type ReplaceOptions, replaceDatabase } from './replace.sql.js';
export { writeBackup } from './write.sql.js';
