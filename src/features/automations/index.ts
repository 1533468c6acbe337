export { type CommandAction, checkAction, openAction, publicAction, sealAction } from './command-action.js';
export { CommandQueue } from './queue.js';
export { automationsRouter } from './router.js';
export { AutomationInput, type AutomationRow } from './schema.js';
export { checkAutomation, toAutomation } from './store.js';
export { startAutomations } from './upkeep.js';
