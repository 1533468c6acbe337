import { requireCommandScope, requireScope } from '../access.js';
import { type Answer, type Call, failure, success } from '../http.js';
import type { Grant } from '../tokens.js';
import { UNAVAILABLE, type Vehicle } from '../vehicle.js';
import type { World } from '../world.js';
import { actionIn } from './actions.js';
import { Message } from './protobuf.js';

const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** Tesla reads the command too, to check its scope. */
function read(encoded: unknown): { request: Message; command: string | undefined } {
  if (typeof encoded !== 'string' || !BASE64.test(encoded))
    throw failure(400, 'routable_message must be base64');
  try {
    const request = new Message(Buffer.from(encoded, 'base64'));
    return { request, command: actionIn(request.message(6).varint(1), request.bytes(10))[0] };
  } catch {
    throw failure(400, 'routable_message is not a RoutableMessage');
  }
}

export function answerSignedCommand(world: World, grant: Grant, vehicle: Vehicle, call: Call): Answer {
  const { request, command } = read(call.body?.routable_message);
  if (command) requireCommandScope(grant, command);
  else requireScope(grant, 'vehicle_cmds', 'vehicle_charging_cmds');
  const now = world.clock.now();
  vehicle.admit('command', now);
  if (!vehicle.car.signingRequired) throw failure(422, 'vehicle does not support signed commands');
  if (vehicle.car.state !== 'online') throw failure(408, UNAVAILABLE);
  const reply = vehicle.receiver.answer(request, vehicle.paired ? world.partnerKey : null, now);
  return success(reply.toString('base64'));
}
