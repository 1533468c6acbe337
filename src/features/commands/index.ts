export { isDestructiveCommand, parseCommand } from '../../vendor/commands/index.js';
export { Commands } from './commands.js';
export { commandsRouter, describeCommands } from './router.js';
