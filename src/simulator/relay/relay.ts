import { randomUUID } from 'node:crypto';
import { requireJson } from '../tesla/access.js';
import { chargingHistory } from '../tesla/charging-history.js';
import { fleetStatus, listVehicles } from '../tesla/fleet-api.js';
import { type Answer, type Call, failure, success } from '../tesla/http.js';
import { UNAVAILABLE, type Vehicle } from '../tesla/vehicle.js';
import type { World } from '../tesla/world.js';

const SCOPES = [
  'openid',
  'offline_access',
  'vehicle_device_data',
  'vehicle_location',
  'vehicle_cmds',
  'vehicle_charging_cmds',
];

export interface Account {
  vehicles: Vehicle[];
  scopes: readonly string[];
}

/** What the hosted relays share: tokens without an end, and a Fleet API whose commands need no signature. */
export abstract class Relay {
  private readonly accounts = new Map<string, Account>();

  constructor(
    protected readonly world: World,
    private readonly unknownToken: string,
  ) {}

  /** A token of a new account with these cars: by default, all. */
  issueToken({ vins, scopes = SCOPES }: { vins?: string[]; scopes?: readonly string[] } = {}): string {
    const token = randomUUID();
    const vehicles = [...this.world.vehicles.values()].filter(({ car }) => vins?.includes(car.vin) ?? true);
    this.accounts.set(token, { vehicles, scopes });
    return token;
  }

  revoke(token: string): void {
    this.accounts.delete(token);
  }

  answer(call: Call): Answer {
    const account = this.accounts.get(call.headers.authorization?.replace(/^Bearer /, '') ?? '');
    if (!account) throw failure(401, this.unknownToken);
    requireJson(call);
    const { pathname, searchParams } = call.url;
    const route = `${call.method} ${pathname}`;
    const { vehicles } = account;
    const { pageSize, billedCharges } = this.world;
    switch (route) {
      case 'GET /api/1/vehicles':
        return listVehicles(vehicles, searchParams, pageSize);
      case 'POST /api/1/vehicles/fleet_status':
        return fleetStatus(vehicles, call.body?.vins);
      case 'GET /api/1/dx/charging/history':
        return chargingHistory(
          billedCharges,
          vehicles.map(({ car }) => car.vin),
          searchParams,
          pageSize,
        );
    }
    const [, vin, rest = '/'] = /^\/api\/1\/vehicles\/([^/]+)(\/.+)?$/.exec(pathname) ?? [];
    return vin
      ? answerVehicle(vehicleOf(account, vin), `${call.method} ${rest}`, call)
      : this.answerOwn(account, route, call);
  }

  /** The routes that are not the Fleet API's. */
  protected abstract answerOwn(account: Account, route: string, call: Call): Answer;
}

export function vehicleOf({ vehicles }: Account, vin: string): Vehicle {
  const vehicle = vehicles.find(({ car }) => car.vin === vin);
  if (!vehicle) throw failure(404, 'not_found');
  return vehicle;
}

function answerVehicle(vehicle: Vehicle, route: string, call: Call): Answer {
  const { car } = vehicle;
  if (route === 'POST /wake_up') car.wake();
  if (route === 'POST /wake_up' || route === 'GET /') return success(vehicle.summary());
  const command = /^POST \/command\/(\w+)$/.exec(route)?.[1];
  if (!command && route !== 'GET /vehicle_data') throw failure(404, 'not_found');
  if (car.state !== 'online') throw failure(408, UNAVAILABLE);
  if (command) return success(car.command(command, call.body ?? {}));
  const sections = call.url.searchParams.get('endpoints')?.split(';') ?? [];
  return success({ ...car.vehicleData(sections), ...vehicle.summary() });
}
