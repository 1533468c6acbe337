export {
  type CommandName,
  type CommandParams,
  isDestructiveCommand,
  isKnownCommand,
  parseCommand,
} from '../../vendor/commands/index.js';
export { type CommandRequest, Commands } from './commands.js';
export { commandsRouter, describeCommands } from './router.js';
export type { CommandReply } from './schema.js';
