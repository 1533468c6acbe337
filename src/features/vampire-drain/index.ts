export { vampireDrainRouter } from './router.js';
