import { AppError } from '../../../domain/errors.js';
import type { FleetStatus, TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { signingKey } from '../partner/keys.js';
import type { Outcome } from './history.js';
import type { Order } from './order.js';
import { Recent } from './recent.js';

/** As JSON straight to Tesla, as JSON to the proxy, or signed here. */
export type Route = 'plain' | 'proxy' | 'signed';

export const REMEMBERED_CARS = 10_000;

/** What Tesla says of a car. Null when it cannot be asked, which must not hold up a command. */
export function statusOf(tesla: TeslaLink, vehicleId: number): Promise<FleetStatus | null> {
  return tesla.fleetStatus(vehicleId).catch((error: unknown) => {
    if (error instanceof AppError) return null;
    throw error;
  });
}

export class Routes {
  /** Whether a car needs a signature, where a refusal has shown it. Tesla's own flag is wrong at times. */
  private readonly shown = new Recent<boolean>(REMEMBERED_CARS);

  constructor(private readonly needs: Needs<'config' | 'db' | 'secrets'> & { tesla: TeslaLink }) {}

  async choose({ spec, vehicleId, vin }: Order): Promise<Route> {
    const { config, tesla } = this.needs;
    // A relay signs with its own key.
    if (spec.direct || (await tesla.relayOf(vehicleId))) return 'plain';
    const required = this.shown.get(vin) ?? (await statusOf(tesla, vehicleId))?.signingRequired;
    // The proxy would alter the parameters of such a car's commands.
    if (required === false) return 'plain';
    if (config.VEHICLE_COMMAND_PROXY_URL) return 'proxy';
    return required || (await signingKey(this.needs)) ? 'signed' : 'plain';
  }

  /** Takes note of a command that was turned away for going the wrong way. False for any other outcome. */
  learn({ spec, vin }: Order, { error }: Outcome): boolean {
    const required = error?.code === 'SIGNED_COMMANDS_REQUIRED';
    if (spec.direct || !(required || error?.code === 'SIGNED_COMMANDS_UNSUPPORTED')) return false;
    this.shown.set(vin, required);
    return true;
  }
}
