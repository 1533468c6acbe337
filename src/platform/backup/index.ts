export { backUpBeforeMigrating, backupFolder } from './before-migrating.js';
export type { BackupInfo } from './format.js';
export { inspectBackup } from './read.js';
export { replaceDatabase } from './replace.js';
export { writeBackup } from './write.js';
