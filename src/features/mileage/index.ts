export { mileageRouter } from './router.js';
