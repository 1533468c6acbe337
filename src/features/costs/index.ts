export { reprice } from './reprice.js';
export { costsRouter } from './router.js';
export { Costs, totalCost } from './totals.js';
export { registerCosts, startCostUpkeep } from './upkeep.js';
