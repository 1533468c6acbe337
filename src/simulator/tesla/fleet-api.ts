import {
  requireCommandScope,
  requireHomeRegion,
  requireJson,
  requireRegistration,
  requireScope,
  requireVehicle,
} from './access.js';
import { chargingHistory } from './charging-history.js';
import { DIRECT_ONLY, isSignable } from './command-table.js';
import { type Answer, type Call, failure, positiveInteger, success } from './http.js';
import { verifiedClaims } from './jws.js';
import { answerPartner } from './partner.js';
import { answerSignedCommand } from './signed/endpoint.js';
import { configureTelemetry } from './telemetry-config.js';
import type { Grant } from './tokens.js';
import { UNAVAILABLE, type Vehicle } from './vehicle.js';
import type { Region, World } from './world.js';

const PREFIX = '/api/1/';
const SIGNING_REQUIRED =
  'Tesla Vehicle Command Protocol required, please refer to the documentation here: https://developer.tesla.com/docs/fleet-api';

export async function answerFleetApi(world: World, region: Region, call: Call): Promise<Answer> {
  if (!call.url.pathname.startsWith(PREFIX)) throw failure(404, 'not_found');
  const path = call.url.pathname.slice(PREFIX.length);
  const route = `${call.method} ${path}`;
  const grant = world.tokens.verify(call.headers.authorization);
  requireJson(call);
  if (path.startsWith('partner_accounts') !== (grant.kind === 'partner'))
    throw failure(403, `a ${grant.kind} token cannot call this endpoint`);
  if (grant.kind === 'partner') {
    if (grant.audience !== world.apiUrls[region]) throw failure(401, 'invalid bearer token');
    return answerPartner(world, region, route, call);
  }
  if (path !== 'users/region') requireHomeRegion(world, region);
  requireRegistration(world, region);

  const vehicles = world.vehiclesOf(grant.subject);
  switch (route) {
    case 'GET users/region':
      return success({ region: world.region, fleet_api_base_url: world.apiUrls[world.region] });
    case 'GET vehicles':
      requireScope(grant, 'vehicle_device_data');
      return listVehicles(vehicles, call.url.searchParams, world.pageSize);
    case 'POST vehicles/fleet_status':
      return fleetStatus(vehicles, call.body?.vins);
    case 'POST vehicles/fleet_telemetry_config':
      throw failure(400, 'This endpoint must be called through the Vehicle Command HTTP Proxy');
    case 'POST vehicles/fleet_telemetry_config_jws': {
      const config = await verifiedClaims(call.body?.token, world.partnerKey);
      return configureTelemetry(world, grant, { vins: call.body?.vins, config });
    }
    case 'GET dx/charging/history': {
      requireScope(grant, 'vehicle_charging_cmds');
      const vins = vehicles.map(({ car }) => car.vin);
      return chargingHistory(world.billedCharges, vins, call.url.searchParams, world.pageSize);
    }
  }
  const [, vin, rest = ''] = /^vehicles\/([^/]+)(\/.+)?$/.exec(path) ?? [];
  if (!vin) throw failure(404, 'not_found');
  const vehicle = requireVehicle(world, grant, vin);
  return answerVehicle(world, grant, vehicle, `${call.method} ${rest || '/'}`, call);
}

export function listVehicles(vehicles: Vehicle[], query: URLSearchParams, largestPage: number): Answer {
  const size = Math.min(positiveInteger(query, 'per_page', 100), largestPage);
  const current = positiveInteger(query, 'page', 1);
  const pages = Math.max(1, Math.ceil(vehicles.length / size));
  const page = vehicles.slice((current - 1) * size, current * size).map((vehicle) => vehicle.summary());
  const previous = current > 1 ? current - 1 : null;
  const next = current < pages ? current + 1 : null;
  return success(page, {
    count: page.length,
    pagination: { previous, next, current, per_page: size, count: vehicles.length, pages },
  });
}

export function fleetStatus(vehicles: Vehicle[], vins: unknown): Answer {
  if (!Array.isArray(vins)) throw failure(400, 'vins is required');
  const asked = vehicles.filter(({ car }) => vins.includes(car.vin));
  return success({
    key_paired_vins: asked.filter(({ paired }) => paired).map(({ car }) => car.vin),
    unpaired_vins: asked.filter(({ paired }) => !paired).map(({ car }) => car.vin),
    vehicle_info: Object.fromEntries(
      asked.map(({ car, paired, canStream }) => [
        car.vin,
        {
          firmware_version: car.firmware,
          vehicle_command_protocol_required: car.signingRequired,
          fleet_telemetry_version: canStream ? '1.0.0' : 'unknown',
          total_number_of_keys: paired ? 3 : 2,
        },
      ]),
    ),
  });
}

function answerVehicle(world: World, grant: Grant, vehicle: Vehicle, route: string, call: Call): Answer {
  const { car, stream } = vehicle;
  const now = world.clock.now();
  if (route === 'POST /signed_command') return answerSignedCommand(world, grant, vehicle, call);
  const command = /^POST \/command\/(\w+)$/.exec(route)?.[1];
  if (command) {
    if (!isSignable(command) && !DIRECT_ONLY.has(command)) throw failure(404, 'not_found');
    requireCommandScope(grant, command);
    vehicle.admit('command', now);
    if (car.signingRequired && isSignable(command)) throw failure(403, SIGNING_REQUIRED);
    if (car.state !== 'online') throw failure(408, UNAVAILABLE);
    return success(car.command(command, call.body ?? {}));
  }

  requireScope(grant, 'vehicle_device_data');
  switch (route) {
    case 'GET /':
      return success(vehicle.summary());
    case 'GET /vehicle_data': {
      vehicle.admit('data', now);
      // A bare semicolon ends the parameter.
      const asked = new URLSearchParams(call.url.search.replaceAll(';', '&')).get('endpoints');
      const sections = asked ? asked.split(';') : [];
      if (sections.includes('location_data')) requireScope(grant, 'vehicle_location');
      if (car.state !== 'online') throw failure(408, UNAVAILABLE);
      return success({ ...car.vehicleData(sections), ...vehicle.summary() });
    }
    case 'POST /wake_up':
      vehicle.admit('wake', now);
      car.wake();
      return success(vehicle.summary());
    case 'GET /fleet_telemetry_config':
      return success({
        synced: true,
        config: stream.config,
        limit_reached: false,
        key_paired: vehicle.paired,
      });
    case 'DELETE /fleet_telemetry_config':
      stream.configure(null, now);
      return success({ updated_vehicles: 1 });
    default:
      throw failure(404, 'not_found');
  }
}
