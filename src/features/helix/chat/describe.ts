import { isObject } from '../../../domain/signals/index.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import type { Tool } from '../tools/tools.js';

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

/** The id of a vehicle that an argument names by id or by VIN. */
export async function vehicleIdOf(
  { registry }: Needs<'registry'>,
  named: unknown,
): Promise<number | undefined> {
  if (typeof named === 'number') return named;
  if (typeof named !== 'string') return undefined;
  return /^\d{1,9}$/.test(named) ? Number(named) : registry.idOf(named.toUpperCase());
}

/** Quoted, with invisible characters spelled out, so that a name cannot pose as part of the sentence. */
function quote(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\p{Cf}\p{Zl}\p{Zp}]/gu,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
}

/** What confirming will do, with every argument. `args` are checked and masked. */
export async function describeProposal(
  needs: Needs<'registry' | 'fleet'>,
  ctx: CallContext,
  tool: Tool,
  args: unknown,
): Promise<string> {
  const { vehicle_id, ...rest } = fieldsOf(args);
  const id = await vehicleIdOf(needs, vehicle_id);
  const car = id === undefined ? undefined : await needs.fleet.get(ctx, id);
  const vehicle = car && `vehicle ${id}${car.display_name ? ` (${quote(car.display_name)})` : ''}`;
  const { command, ...options } = rest;
  const isCommand = tool.path === 'commands.send';
  const action = isCommand
    ? `Send the command ${quote(command)} to ${vehicle}`
    : `Run ${tool.path}${vehicle ? ` for ${vehicle}` : ''}`;
  const details = Object.entries(isCommand ? options : rest)
    .filter(([, value]) => value !== undefined && quote(value) !== '{}')
    .map(([name, value]) => `${name} ${quote(value)}`);
  return `${action}${details.length > 0 ? `, with ${details.join(', ')}` : ''}.`;
}
