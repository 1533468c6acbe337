import type { Body, ParsedCommand } from '../../../tesla/commands/index.js';

/** A checked command on its way to a car. */
export interface Order extends ParsedCommand {
  vehicleId: number;
  vin: string;
  actorId: number;
  wake: boolean;
}

/** The body as the signed protocol counts, whether the proxy signs it or we do. */
export function signedBodyOf({ spec, body }: Order): Body {
  return { ...body, ...spec.whenSigned?.(body) };
}
