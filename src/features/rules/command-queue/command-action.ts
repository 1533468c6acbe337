import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { forbidden } from '../../../domain/errors.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { isDestructiveCommand, MASK, masked, parseCommand } from '../../../tesla/commands/index.js';
import { notWhileImpersonating } from '../../accounts/index.js';
import type { Needs } from '../needs.js';

export const QueueStatus = z
  .enum([
    'pending',
    'sending',
    'succeeded',
    'failed',
    'unknown',
    'expired',
    'suspended',
    'capped',
    'cancelled',
  ])
  .meta({ id: 'QueuedCommandStatus', description: 'How far a queued command has come' });
export type QueueStatus = z.infer<typeof QueueStatus>;

export interface CommandAction {
  command: string;
  params?: Record<string, unknown> | null;
}

/** Refuses, at save time, a command that the caller could not send or that must not run unattended. */
export async function checkAction(
  { directory }: Needs<'directory'>,
  caller: Caller,
  vehicleIds: readonly number[],
  { command, params }: CommandAction,
): Promise<void> {
  if (caller.impersonator) throw notWhileImpersonating();
  if (caller.key?.scopes.includes('command') === false)
    throw forbidden('The API key lacks the command scope.');
  for (const vehicleId of vehicleIds) await directory.assertMay(caller, vehicleId, 'driver');
  if (isDestructiveCommand(command))
    throw badField('command', `${command} is destructive, so it cannot run unattended`);
  for (const [field, value] of Object.entries(params ?? {})) {
    if (value === MASK) throw badField(`params.${field}`, 'Send the secret itself, not its mask');
  }
  parseCommand(command, params);
}

/**
 * Puts stored PINs back where their masks were sent. A PIN stays with its command: the n-th use of a command gets
 * that of the n-th stored one. Once their numbers differ, a mask that could stand for two PINs is left, and refused.
 */
export function withStoredSecrets<Action extends Partial<CommandAction>>(
  actions: readonly Action[],
  stored: readonly Partial<CommandAction>[],
): Action[] {
  return actions.map((action) => {
    if (!action.params) return action;
    const sameCommand = ({ command }: Partial<CommandAction>): boolean => command === action.command;
    const [given, kept] = [actions.filter(sameCommand), stored.filter(sameCommand)];
    const alike = kept.filter(({ params }) => isDeepStrictEqual(masked(params ?? {}), action.params));
    const inPlace = given.length === kept.length ? kept[given.indexOf(action)] : undefined;
    const candidates = alike.length === 1 ? alike : inPlace ? [inPlace] : kept;
    const params = Object.entries(action.params).map(([field, value]) => {
      const secrets = [...new Set(candidates.map((one) => one.params?.[field]))];
      const isMask = value === MASK && masked({ [field]: null })[field] === MASK;
      return [field, isMask && secrets.length === 1 ? (secrets[0] ?? value) : value];
    });
    return { ...action, params: Object.fromEntries(params) };
  });
}

export function sealAction({ secrets }: Needs<'secrets'>, { command, params }: CommandAction): string {
  return secrets.seal(JSON.stringify({ command, params }));
}

export function openAction({ secrets }: Needs<'secrets'>, sealed: string): CommandAction {
  return JSON.parse(secrets.open(sealed));
}

/** With its PINs masked. */
export function publicAction({ command, params }: CommandAction): CommandAction & { params: object } {
  return { command, params: masked(params ?? {}) };
}
