export { passOnImportedCost } from './costs.js';
export { isDatabaseUrl } from './formats.js';
export { startImportJobs } from './jobs.js';
export { importsRouter } from './router.js';
export { type RunOptions, runImport } from './run.js';
export type { Import, Reconciliation } from './schema.js';
export { listRefusals } from './store.js';
export { undoImport } from './undo.js';
