import { z } from 'zod';
import { defineError } from '../../domain/errors.js';
import { checkedAs, invalidInput, nearestName } from '../../platform/procedure/index.js';
import { type Body, COMMANDS, type CommandName, type CommandSpec, isKnownCommand } from './catalogue.js';

const unknownCommand = defineError('UNKNOWN_COMMAND', 400, 'No command has this name.');

/** The `params` beside a `command` in an input. `parseCommand` checks them. */
export const CommandParams = checkedAs(z.record(z.string(), z.unknown()), ({ command }) =>
  typeof command === 'string' && isKnownCommand(command) ? COMMANDS[command].params : undefined,
);

export interface ParsedCommand {
  name: CommandName;
  spec: CommandSpec;
  /** Under Tesla's names, with defaults. It may hold a PIN: see `masked`. */
  body: Body;
}

/** Throws a 400 that names the unknown command or the bad parameter. */
export function parseCommand(name: string, params?: unknown): ParsedCommand {
  if (!isKnownCommand(name)) {
    const details = { command: name.slice(0, 60), nearest: nearestName(name, Object.keys(COMMANDS)) };
    const message = `Unknown command ${JSON.stringify(details.command)}. GET /commands lists them.`;
    throw unknownCommand(message, { details });
  }
  const spec = COMMANDS[name];
  const parsed = spec.params.safeParse(params ?? {});
  if (!parsed.success) throw invalidInput(parsed.error, ['params']);
  return { name, spec, body: parsed.data };
}
