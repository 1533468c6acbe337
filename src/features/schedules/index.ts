export { schedulesRouter } from './router.js';
export { runDueSchedules } from './run.js';
export { nextRunAt, Schedule, ScheduleInput, schedule } from './schema.js';
