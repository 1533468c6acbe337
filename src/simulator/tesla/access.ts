import { type Call, failure } from './http.js';
import type { Grant } from './tokens.js';
import type { Vehicle } from './vehicle.js';
import { CLIENT_ID, type Region, type World } from './world.js';

const DOCS = 'https://developer.tesla.com/docs/fleet-api';

export function requireJson(call: Call): void {
  if (call.method !== 'POST') return;
  if (call.format !== 'json') throw failure(406, 'Content-Type must be application/json');
  if (call.text !== '' && !call.body) throw failure(400, 'the body is not a JSON object');
}

export function requireRegistration(world: World, region: Region): void {
  if (!world.registeredRegions.has(region))
    throw failure(
      412,
      `Account ${CLIENT_ID} must be registered in the current region ${world.apiUrls[region]}, please see ${DOCS}`,
    );
}

/** The wrong region's answer names a host of the simulator, so that following it never leaves the machine. */
export function requireHomeRegion(world: World, region: Region): void {
  if (region !== world.region)
    throw failure(421, `user out of region, use base URL: ${world.apiUrls[world.region]}, see ${DOCS}`);
}

export function requireScope(grant: Grant, ...anyOf: string[]): void {
  if (!anyOf.some((scope) => grant.scopes.includes(scope))) throw failure(403, 'Unauthorized missing scopes');
}

export function requireVehicle(world: World, grant: Grant, vin: string): Vehicle {
  const vehicle = world.vehiclesOf(grant.subject).find(({ car }) => car.vin === vin);
  if (!vehicle) throw failure(404, 'not_found');
  return vehicle;
}

export function requireCommandScope(grant: Grant, command: string): void {
  if (/charg/.test(command)) requireScope(grant, 'vehicle_cmds', 'vehicle_charging_cmds');
  else requireScope(grant, 'vehicle_cmds');
}
