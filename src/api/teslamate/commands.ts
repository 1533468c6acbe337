import { AppError, badRequest } from '../../domain/errors.js';
import { groupBy } from '../../domain/group-by.js';
import { isObject } from '../../domain/signals/index.js';
import { COMMANDS, type CommandSpec } from '../../tesla/commands/index.js';
import type { Calls } from './calls.js';

export const WAKE = 'wake_up';

/** Under each of Tesla's names, the commands of ours that send it. */
const BY_TESLA_NAME = groupBy(Object.entries<CommandSpec>(COMMANDS), ([, { upstream }]): string => upstream);

export const ENABLED_COMMANDS = [
  ...[...BY_TESLA_NAME.keys()].map((name) => (name === WAKE ? `/${name}` : `/command/${name}`)),
  '/logging/resume',
];

/** Our command for Tesla's name and body, such as `dog_mode` for a climate keeper mode of 2. */
export function commandFor(name: string, body: unknown): string | undefined {
  const commands = BY_TESLA_NAME.get(name) ?? [];
  if (commands.some(([ours]) => ours === name)) return name;
  const fitting = commands.filter(([, { params }]) => params.safeParse(body).success);
  // Each of ours fills in what its name settles, so an empty body would fit both on and off.
  if (new Set(fitting.map(([, spec]) => spec)).size > 1)
    throw badRequest(`The body does not say what ${name} should do. Send it as Tesla's API takes it.`);
  // With a body that fits none, the procedure names the fault.
  return (fitting[0] ?? commands[0])?.[0];
}

/** Answers as Tesla does: a car's refusal is a 200, and a sleeping car a 408. */
export async function sendCommand(calls: Calls, input: object): Promise<{ status: number; body: object }> {
  try {
    const { response } = await calls.call('commands.send', input);
    return { status: 200, body: { response } };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    const { code, details, message } = error;
    if (code === 'COMMAND_REFUSED' && isObject(details) && details.response)
      return { status: 200, body: { response: details.response } };
    if (code !== 'VEHICLE_ASLEEP') throw error;
    return { status: 408, body: { response: null, error: message, error_description: '' } };
  }
}
