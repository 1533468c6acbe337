export { softwareUpdatesRouter } from './router.js';
export { softwareStep } from './step.js';
