export { demandOf, durationOf, energyOf, flowsOf } from './demand.js';
export { DEFAULT_MARGIN, MOST_WINDOWS, planCharge } from './plan.js';
export type * from './types.js';
