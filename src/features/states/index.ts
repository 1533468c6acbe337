export { statesRouter } from './router.js';
