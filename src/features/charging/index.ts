export { chargingRouter, chargingSession } from './router.js';
