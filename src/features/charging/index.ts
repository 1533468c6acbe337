export { chargerPower } from './readings.js';
export { chargingRouter, chargingSession } from './router.js';
