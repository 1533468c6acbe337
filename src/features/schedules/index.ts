export { schedulesRouter } from './router.js';
export { runDueSchedules } from './run.js';
export { Schedule, schedule } from './schema.js';
