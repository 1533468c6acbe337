export { totpRouter } from './router.js';
export { StepUpCheck } from './sudo.js';
