export { repairRouter } from './router.js';
export { ChargeCorrection, DriveCorrection } from './schemas.js';
