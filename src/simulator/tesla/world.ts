import type { Micros } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import type { BilledCharge } from './charging-history.js';
import type { Tokens } from './tokens.js';
import type { Vehicle } from './vehicle.js';

export const CLIENT_ID = 'simulated-client-id';
export const CLIENT_SECRET = 'simulated-client-secret';

export type Region = 'na' | 'eu';

export interface TelemetryError {
  vin: string;
  name: string;
  error: string;
  error_name: string;
  created_at: string;
}

/** What Tesla knows, shared by its hosts. */
export interface World {
  clock: Clock;
  tokens: Tokens;
  pageSize: number;
  /** Where the accounts live. */
  region: Region;
  apiUrls: Record<Region, string>;
  vehicles: Map<string, Vehicle>;
  /** Who is signed in at the authorize page, and which scopes they agree to (null: all that are asked for). */
  visitor: { subject: string; scopes: readonly string[] | null };
  /** The VINs of each account. An account that is not listed has every car. */
  garages: Map<string, readonly string[]>;
  codes: Map<
    string,
    { redirectUri: string; state: string; subject: string; scopes: string[]; expiresAt: Micros }
  >;
  registeredRegions: Set<Region>;
  /** The only URLs that the simulator ever fetches, by domain. */
  domains: Map<string, string>;
  publicKeys: Map<string, string>;
  telemetryErrors: TelemetryError[];
  billedCharges: BilledCharge[];
}

export function vehiclesOf(world: World, subject: string): Vehicle[] {
  const vins = world.garages.get(subject);
  return [...world.vehicles.values()].filter(({ car }) => !vins || vins.includes(car.vin));
}
