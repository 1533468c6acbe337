export { drive, drivesRouter } from './router.js';
