import { isVin } from '../../domain/signals/index.js';
import { requireCommandScope, requireJson, requireRegistration, requireVehicle } from './access.js';
import { isSignable, parameterFault } from './command-table.js';
import { answerFleetApi } from './fleet-api.js';
import { type Answer, type Call, failure, Rejection, success } from './http.js';
import { configureTelemetry } from './telemetry-config.js';
import type { Grant } from './tokens.js';
import { UNAVAILABLE } from './vehicle.js';
import type { World } from './world.js';

const BEARER_JWT = /^Bearer [\w-]+\.[\w-]+\.[\w-]+$/;
const UNPAIRED = 'vehicle rejected request: your public key has not been paired with the vehicle';
const SECURITY_COMMANDS = new Set(['door_lock', 'door_unlock', 'actuate_trunk', 'remote_start_drive']);

/** The proxy's own refusal: the call never reached Tesla, so it is not billed. */
export class ProxyRejection extends Rejection {}

function refusal(status: number, error: string): ProxyRejection {
  return new ProxyRejection(failure(status, error).answer);
}

export async function answerProxy(world: World, call: Call): Promise<Answer> {
  const route = `${call.method} ${call.url.pathname}`;
  if (route === 'GET /health') return { status: 200, body: 'OK' };
  if (!BEARER_JWT.test(call.headers.authorization ?? ''))
    throw refusal(403, 'client provided malformed OAuth token');
  if (route === 'POST /api/1/vehicles/fleet_telemetry_config') {
    const grant = authenticate(world, call);
    requireJson(call);
    return configureTelemetry(world, grant, call.body);
  }
  const [, vin, command] = /^POST \/api\/1\/vehicles\/([^/]+)\/command\/([^/]+)$/.exec(route) ?? [];
  if (!command) return answerFleetApi(world, world.region, call);
  if (!isVin(vin)) throw refusal(404, 'expected 17-character VIN in path');
  return sendCommand(world, vin, command, call);
}

function authenticate(world: World, call: Call): Grant {
  const grant = world.tokens.verify(call.headers.authorization);
  if (grant.kind !== 'user') throw failure(403, 'a partner token cannot call this endpoint');
  requireRegistration(world, world.region);
  return grant;
}

function sendCommand(world: World, vin: string, command: string, call: Call): Answer {
  if (command === 'remote_boombox') throw refusal(400, 'command not implemented');
  if (!isSignable(command)) throw refusal(400, 'invalid_command');
  if (call.text !== '' && !call.body) throw refusal(400, 'error occurred while parsing request parameters');
  const params = call.body ?? {};
  const fault = parameterFault(command, params);
  if (fault)
    throw new ProxyRejection({
      status: 400,
      body: { response: { result: false, reason: fault }, error: '', error_description: '' },
    });

  const grant = authenticate(world, call);
  requireCommandScope(grant, command);
  const vehicle = requireVehicle(world, grant, vin);
  vehicle.admit('command', world.clock.now());
  if (vehicle.car.state !== 'online') throw failure(500, UNAVAILABLE);
  if (vehicle.car.signingRequired && !vehicle.paired) throw failure(500, UNPAIRED);
  const { result, reason } = vehicle.car.command(command, params);
  const speaker = SECURITY_COMMANDS.has(command) ? 'vcsec' : 'car';
  return success({ result, reason: result ? '' : `${speaker} could not execute command: ${reason}` });
}
