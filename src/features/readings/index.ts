export { fleetIds } from './fleet.js';
export { readingRouters } from './router.js';
