import { HOUR, MINUTE } from '../../domain/time.js';
import { vehicleDeleted } from '../../signals/index.js';
import { AuditLog, accessChanged, dependences } from '../accounts/index.js';
import { retentionHolds } from '../history/index.js';
import type { Module } from '../module.js';
import { settingsTransferRouter } from './account/router.js';
import { backupConfigsRouter } from './backups/configs-router.js';
import { keepSchedules } from './backups/keep.js';
import { pruneBackups } from './backups/retention.js';
import { backupHandler, backupSchedules, queueKeptRuns } from './backups/runner.js';
import { backupsRouter } from './backups/runs-router.js';
import * as entities from './entities.js';
import { exportDependence } from './exports/dependence.js';
import { exportsChanged } from './exports/jobs.js';
import { exportJobsRouter } from './exports/jobs-router.js';
import { sweepExports } from './exports/retention.js';
import { exportsRouter } from './exports/router.js';
import { exportHandler } from './exports/run.js';
import { exportSchedules } from './exports/schedules.js';
import { scheduledExportsRouter } from './exports/schedules-router.js';
import { importHandler } from './imports/jobs.js';
import { importsRouter } from './imports/router.js';
import { importWatch, pruneUploads } from './imports/upkeep.js';
import type { Needs } from './needs.js';

export {
  announceRestore,
  type RestoreOptions,
  type RestoreTarget,
  restoreInstall,
} from './backups/restore.js';
export * from './entities.js';
export { type Chunks, exportFile } from './exports/file.js';
export { periodOf, planExport } from './exports/plan.js';
export { driveRoute, periodRoute, type Route, RouteFormat, routeFile, tripRoute } from './exports/routes.js';
export { ExportFormat, ExportRequest, ExportType } from './exports/schema.js';
export { isDatabaseUrl } from './imports/formats.js';
export { type RunOptions, runImport } from './imports/run.js';
export { Import, type Reconciliation } from './imports/schema.js';
export { createImport, listRefusals, saveImport } from './imports/store.js';
export { afterImportReverted, undoImport } from './imports/undo.js';
export type { ExportNeeds, ImportNeeds } from './needs.js';

export function transfer(needs: Needs): Module {
  return {
    entities,
    keepLive: keepSchedules,
    routers: {
      portable: settingsTransferRouter(needs),
      exports: exportsRouter(needs),
      exportJobs: exportJobsRouter(needs),
      scheduledExports: scheduledExportsRouter(needs),
      imports: importsRouter(needs),
      backups: backupsRouter(needs, new AuditLog(needs)),
      backupConfigs: backupConfigsRouter(needs),
    },
    hooks: [
      dependences.with(exportDependence(needs)),
      retentionHolds.with(
        async () => (await needs.db.em().count(entities.ImportEntity, { status: 'running' })) > 0,
      ),
    ],
    jobs: [importHandler(needs), exportHandler(needs), backupHandler(needs)],
    recurring: [
      { name: 'upload-retention', every: HOUR, exclusive: true, run: () => pruneUploads(needs) },
      importWatch(needs),
      {
        name: 'export-retention',
        every: 10 * MINUTE,
        wakeOn: [exportsChanged, vehicleDeleted, accessChanged],
        run: () => sweepExports(needs),
      },
      exportSchedules(needs),
      backupSchedules(needs),
      { name: 'backup-retention', every: HOUR, exclusive: true, run: () => pruneBackups(needs) },
    ],
    settleRestored: (tx) => queueKeptRuns(tx, needs.queue),
  };
}
