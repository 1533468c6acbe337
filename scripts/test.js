// `npm test`: installs what is missing, then runs vitest with the arguments given.
import { ensureInstalled } from './install.js';

ensureInstalled();
process.env.NODE_ENV = 'test';
process.argv.splice(2, 0, 'run');
await import('../node_modules/vitest/vitest.mjs');
