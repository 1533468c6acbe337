export { diagnose } from './diagnose.js';
export { doctorRouter } from './router.js';
