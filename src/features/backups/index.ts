export { backupConfigsRouter } from './configs-router.js';
export { announceRestore, type RestoreOptions, type RestoreTarget, restoreInstall } from './restore.js';
export { startBackups } from './runner.js';
export { backupsRouter } from './runs-router.js';
