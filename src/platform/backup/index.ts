export { backUpBeforeMigrating, backupFolder } from './before-migrating.js';
export type { BackupInfo } from './format.js';
export type { Identity } from './identity.js';
export { readGeneration, readInstallId } from './identity.js';
export { inspectBackup } from './read.js';
export { replaceDatabase } from './replace.js';
export { writeBackup } from './write.js';
