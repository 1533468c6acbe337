import type { AppError } from '../../../domain/errors.js';
import { MILLISECOND, type Micros } from '../../../domain/time.js';
import { masked } from '../../../tesla/commands/index.js';
import { responseOf, type TeslaReply } from '../../../tesla/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { TeslaRequest } from '../link/transport.js';
import type { Needs } from '../needs.js';
import { keyNotPaired, outcomeUnknown, signingRequired } from './errors.js';
import type { Outcome } from './history.js';
import { type Order, signedBodyOf } from './order.js';
import { asBody, explained, failure, mayHaveArrived, mayHaveRun, outcomeOf, saysOffline } from './outcome.js';

/** Sent twice, these undo themselves. HomeLink works a garage door's one button. */
const TOGGLES = new Set(['actuate_trunk', 'media_toggle_playback', 'trigger_homelink']);

/** Sends a command as JSON: to Tesla as it is, or to the proxy, which signs it. */
export async function sendAsRest(
  needs: Needs<'clock' | 'log'> & { tesla: TeslaLink },
  order: Order,
  route: 'plain' | 'proxy',
): Promise<Outcome> {
  let reply: TeslaReply | undefined;
  try {
    reply = await needs.tesla.forVehicle(order.vehicleId, requestFor(order, route, needs.clock.now()));
    const obstacle = signingObstacle(order, reply);
    if (obstacle) return failure('failed', obstacle);
    const response = asBody(responseOf(reply));
    if (order.spec.upstream === 'wake_up') return { status: 'succeeded', response, error: null };
    return outcomeOf(order, response);
  } catch (thrown) {
    const error = explained(needs, thrown);
    if (reply && error.code === 'VEHICLE_ASLEEP' && (await mayHaveToggled(needs.tesla, order, reply)))
      return failure('unknown', outcomeUnknown(undefined, { details: error.details }));
    // The proxy answers 500 for a sleeping car too.
    const isOpen = reply ? error.code !== 'VEHICLE_ASLEEP' && mayHaveRun(reply) : mayHaveArrived(error);
    return failure(isOpen ? 'unknown' : 'failed', error);
  }
}

/** Cars have moved a trunk while Tesla called them unavailable. One that did is listed as online. */
async function mayHaveToggled(tesla: TeslaLink, order: Order, reply: TeslaReply): Promise<boolean> {
  if (!TOGGLES.has(order.spec.upstream) || saysOffline(reply)) return false;
  const state = await tesla.vehicleState(order.vehicleId, { actorId: order.actorId }).catch(() => null);
  return state !== 'asleep' && state !== 'offline';
}

function requestFor(order: Order, route: 'plain' | 'proxy', now: Micros): TeslaRequest {
  const { spec, vin, actorId } = order;
  if (spec.upstream === 'wake_up') {
    return { method: 'POST', path: `/vehicles/${vin}/wake_up`, billing: 'wake', actorId };
  }
  const body = route === 'proxy' ? signedBodyOf(order) : { ...order.body };
  if (spec.upstream === 'navigation_request') {
    body.timestamp_ms = String(body.timestamp_ms ?? Math.floor(now / MILLISECOND));
  }
  return {
    method: 'POST',
    path: `/vehicles/${vin}/command/${spec.upstream}`,
    body,
    loggedBody: masked(body),
    billing: 'command',
    actorId,
    ...(route === 'proxy' && { via: 'proxy' }),
  };
}

function signingObstacle({ name, spec }: Order, { status, text }: TeslaReply): AppError | null {
  if (status === 500 && text.includes('not been paired')) return keyNotPaired();
  if (status !== 403 || !text.includes('Command Protocol required')) return null;
  return spec.direct
    ? signingRequired(`This vehicle requires signed commands, and ${name} has no signed form.`)
    : signingRequired();
}
