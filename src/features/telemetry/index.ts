export { DeadLetterEntity } from './entity.js';
export { telemetryRouter } from './router.js';
export { signalsRouter } from './signals-router.js';
