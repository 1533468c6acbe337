export { schedulesRouter } from './router.js';
export { runDueSchedules } from './run.js';
export { Schedule, ScheduleInput } from './schema.js';
