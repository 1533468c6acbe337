export { DriveTag, logbookFilter, Purpose, selectDrives } from './filters.js';
export { drive, drivesRouter } from './router.js';
