import type { Services } from '../../platform/services.js';
import { retentionHolds } from '../history/index.js';
import type { Module } from '../module.js';
import { portableRouter } from './account/router.js';
import { backupConfigsRouter } from './backups/configs-router.js';
import { startBackups } from './backups/runner.js';
import { backupsRouter } from './backups/runs-router.js';
import * as entities from './entities.js';
import { exportJobsRouter } from './exports/jobs-router.js';
import { exportsRouter } from './exports/router.js';
import { scheduledExportsRouter } from './exports/schedules-router.js';
import { startExports } from './exports/upkeep.js';
import { startImportJobs } from './imports/jobs.js';
import { importsRouter } from './imports/router.js';
import type { Needs } from './needs.js';

export {
  announceRestore,
  type RestoreOptions,
  type RestoreTarget,
  restoreInstall,
} from './backups/restore.js';
export * from './entities.js';
export { type Chunks, exportFile } from './exports/file.js';
export { ExportFormat, ExportRequest, ExportType, periodOf, planExport } from './exports/plan.js';
export { driveRoute, periodRoute, type Route, RouteFormat, routeFile, tripRoute } from './exports/routes.js';
export { isDatabaseUrl } from './imports/formats.js';
export { type RunOptions, runImport } from './imports/run.js';
export { Import, type Reconciliation } from './imports/schema.js';
export { listRefusals } from './imports/store.js';
export { undoImport } from './imports/undo.js';

export function transfer(needs: Needs): Module {
  const parts = { ...needs } as unknown as Services;

  return {
    entities,
    routers: {
      portable: portableRouter,
      exports: exportsRouter,
      exportJobs: exportJobsRouter,
      scheduledExports: scheduledExportsRouter,
      imports: importsRouter,
      backups: backupsRouter,
      backupConfigs: backupConfigsRouter,
    },
    hooks: [
      retentionHolds.with(
        async () => (await needs.db.em().count(entities.ImportEntity, { status: 'running' })) > 0,
      ),
    ],
    legacyStart: () => {
      startImportJobs(parts);
      startExports(parts);
      startBackups(parts);
    },
  };
}
