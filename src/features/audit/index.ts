export { AuditLog } from './audit-log.js';
export { auditRouter } from './router.js';
export { pruneAuditLog } from './store.js';
