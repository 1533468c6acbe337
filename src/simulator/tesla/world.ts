import type { Micros } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import type { SimulatedCar } from '../car/index.js';
import type { BilledCharge } from './charging-history.js';
import { Tokens } from './tokens.js';
import { Vehicle } from './vehicle.js';

export const CLIENT_ID = 'simulated-client-id';
export const CLIENT_SECRET = 'simulated-client-secret';

export type Region = 'na' | 'eu';

interface TelemetryError {
  vin: string;
  name: string;
  error: string;
  error_name: string;
  created_at: string;
}

/** What stands in for a domain's DNS record. An `https` site must show a certificate for the domain, from `ca`. */
export interface Site {
  url: string;
  ca?: string | undefined;
}

export interface WorldOptions {
  clock: Clock;
  cars: readonly SimulatedCar[];
  /** Where the accounts live. `env` always names the `na` host, so `eu` leads to a 421. */
  region?: Region;
  /** The largest page of any list. 100 by default. */
  pageSize?: number;
}

/** What Tesla knows, shared by its hosts. */
export class World {
  readonly clock: Clock;
  readonly region: Region;
  readonly pageSize: number;
  readonly tokens: Tokens;
  readonly vehicles: Map<string, Vehicle>;
  apiUrls: Record<Region, string> = { na: '', eu: '' };
  /** Who is signed in at the authorize page, and which scopes they agree to (by default, all that are asked for). */
  readonly visitor: { subject: string; scopes?: readonly string[] } = { subject: 'simulated-owner' };
  /** The VINs of each account. An account that is not listed has every car. */
  readonly garages = new Map<string, readonly string[]>();
  readonly codes = new Map<
    string,
    { redirectUri: string; state: string; subject: string; scopes: string[]; expiresAt: Micros }
  >();
  readonly registeredRegions = new Set<Region>();
  /** The only URLs that the simulator ever fetches, by domain. */
  readonly domains = new Map<string, Site>();
  readonly publicKeys = new Map<string, string>();
  readonly telemetryErrors: TelemetryError[] = [];
  readonly billedCharges: BilledCharge[] = [];

  constructor({ clock, cars, region = 'na', pageSize = 100 }: WorldOptions) {
    this.clock = clock;
    this.region = region;
    this.pageSize = pageSize;
    this.tokens = new Tokens(clock);
    this.vehicles = new Map(cars.map((car, index) => [car.vin, new Vehicle(car, index)]));
  }

  /** The key that a paired car holds: the one registered last, as its uncompressed point. */
  get partnerKey(): Buffer | null {
    const hex = [...this.publicKeys.values()].at(-1);
    return hex ? Buffer.from(hex, 'hex') : null;
  }

  vehiclesOf(subject: string): Vehicle[] {
    const vins = this.garages.get(subject);
    return [...this.vehicles.values()].filter(({ car }) => !vins || vins.includes(car.vin));
  }
}
