export { analyticsRouter } from './router.js';
export { resolveScope, type Scope, ScopeInput } from './scope.js';
export { summarise } from './summarise.js';
export { kilometres, listVehicleIds, Totals, withTotals } from './totals.js';
