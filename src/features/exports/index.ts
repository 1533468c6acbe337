export { type Chunks, exportFile } from './file.js';
export { exportJobsRouter } from './jobs-router.js';
export { ExportFormat, ExportRequest, ExportType, periodOf, planExport } from './plan.js';
export { exportsRouter } from './router.js';
export { driveRoute, periodRoute, type Route, RouteFormat, routeFile, tripRoute } from './routes.js';
export { scheduledExportsRouter } from './schedules-router.js';
export { startExports } from './upkeep.js';
