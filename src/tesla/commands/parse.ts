import { defineError } from '../../domain/errors.js';
import { invalidInput } from '../../platform/procedure/index.js';
import { type Body, COMMANDS, type CommandName, type CommandSpec, isKnownCommand } from './catalogue.js';

const unknownCommand = defineError('UNKNOWN_COMMAND', 400, 'No command has this name.');

export interface ParsedCommand {
  name: CommandName;
  spec: CommandSpec;
  /** Under Tesla's names, with defaults. It may hold a PIN: see `masked`. */
  body: Body;
}

/** Throws a 400 that names the unknown command or the bad parameter. */
export function parseCommand(name: string, params?: unknown): ParsedCommand {
  if (!isKnownCommand(name)) {
    throw unknownCommand(`Unknown command ${JSON.stringify(name.slice(0, 60))}. GET /commands lists them.`);
  }
  const spec = COMMANDS[name];
  const parsed = spec.params.safeParse(params ?? {});
  if (!parsed.success) throw invalidInput(parsed.error, ['params']);
  return { name, spec, body: parsed.data };
}
