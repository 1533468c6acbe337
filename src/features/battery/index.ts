export { batteryRouter } from './router.js';
