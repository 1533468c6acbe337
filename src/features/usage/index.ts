export { PRICES } from './bill.js';
export { pruneApiLogs } from './call-log.js';
export { FLUSH_INTERVAL } from './meter.js';
export { apiLogsRouter, apiUsageRouter } from './router.js';
export { Usage } from './usage.js';
