export { analyticsRouter } from './router.js';
export { resolveScope, type Scope, ScopeInput } from './scope.js';
export { FleetSummary, summarise } from './summarise.js';
export { kilometres, Totals, withTotals } from './totals.js';
