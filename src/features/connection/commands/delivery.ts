import { AppError } from '../../../domain/errors.js';
import { isObject } from '../../../domain/signals/index.js';
import { MILLISECOND } from '../../../domain/time.js';
import { toAppError } from '../../../platform/procedure/index.js';
import {
  type Body,
  firmwareObjection,
  masked,
  type ParsedCommand,
  verdictOf,
} from '../../../tesla/commands/index.js';
import { responseOf, type TeslaReply } from '../../../tesla/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { TeslaRequest } from '../link/transport.js';
import type { Needs } from '../needs.js';
import { commandRefused, keyNotPaired, outcomeUnknown, signingRequired, wrongFirmware } from './errors.js';
import type { Outcome } from './history.js';

export type DeliveryNeeds = Needs<'config' | 'clock' | 'log'> & { tesla: TeslaLink };

export interface Order extends ParsedCommand {
  vehicleId: number;
  vin: string;
  actorId: number;
  wake: boolean;
}

/** The car answered with an error. */
const CAR_ERROR = 540;

/** Takes a command to the car. Never throws, and sends again only what certainly did not run. */
export async function deliver(needs: DeliveryNeeds, order: Order): Promise<Outcome> {
  const { tesla } = needs;
  const wakeFirst = order.wake && order.spec.upstream !== 'wake_up';
  const wakeUp = (): Promise<unknown> => tesla.wake(order.vehicleId, { wait: true, actorId: order.actorId });
  try {
    await checkFirmware(needs, order);
    const request = await requestFor(needs, order);
    // Asking for the state is free, while a wake costs as much as twenty commands.
    const woken =
      wakeFirst && (await tesla.vehicleState(order.vehicleId, { actorId: order.actorId })) !== 'online';
    if (woken) await wakeUp();
    let outcome = await attempt(needs, order, request);
    // A car can be listed as online and still be asleep.
    if (wakeFirst && !woken && outcome.error?.code === 'VEHICLE_ASLEEP') {
      await wakeUp();
      outcome = await attempt(needs, order, request);
    }
    return outcome.error?.details.reason === 'could_not_wake_buses'
      ? attempt(needs, order, request)
      : outcome;
  } catch (thrown) {
    return failure('failed', explained(needs, thrown));
  }
}

async function checkFirmware({ tesla }: DeliveryNeeds, { spec, vehicleId }: Order): Promise<void> {
  if (!spec.schedules) return;
  const objection = async (fresh: boolean): Promise<string | null> =>
    firmwareObjection(spec, (await tesla.fleetStatus(vehicleId, { fresh })).firmware);
  // The cached release may predate an update.
  const reason = (await objection(false)) && (await objection(true));
  if (reason) throw wrongFirmware(reason);
}

async function requestFor({ tesla, config, clock }: DeliveryNeeds, order: Order): Promise<TeslaRequest> {
  const { spec, vin, actorId } = order;
  if (spec.upstream === 'wake_up') {
    return { method: 'POST', path: `/vehicles/${vin}/wake_up`, billing: 'wake', actorId };
  }
  const proxied = !spec.direct && Boolean(config.VEHICLE_COMMAND_PROXY_URL);
  const body = { ...order.body };
  // The proxy passes commands on unsigned to a car that needs no signature.
  if (proxied && spec.whenSigned && (await tesla.fleetStatus(order.vehicleId)).signingRequired !== false) {
    Object.assign(body, spec.whenSigned(body));
  }
  if (spec.upstream === 'navigation_request') {
    body.timestamp_ms = String(body.timestamp_ms ?? Math.floor(clock.now() / MILLISECOND));
  }
  return {
    method: 'POST',
    path: `/vehicles/${vin}/command/${spec.upstream}`,
    body,
    loggedBody: masked(body),
    billing: 'command',
    actorId,
    ...(proxied && { via: 'proxy' }),
  };
}

async function attempt(needs: DeliveryNeeds, order: Order, request: TeslaRequest): Promise<Outcome> {
  let reply: TeslaReply | undefined;
  try {
    reply = await needs.tesla.forVehicle(order.vehicleId, request);
    const obstacle = signingObstacle(order, reply);
    if (obstacle) return failure('failed', obstacle);
    const response = asBody(responseOf(reply));
    const verdict = order.spec.upstream === 'wake_up' ? ({ kind: 'done' } as const) : verdictOf(response);
    if (verdict.kind === 'unclear') return failure('unknown', outcomeUnknown());
    if (verdict.kind === 'refused') {
      const message = `The car refused ${order.name}: ${verdict.reason || 'no reason given'}.`;
      return failure('refused', commandRefused(message, { details: { reason: verdict.reason, response } }));
    }
    return { status: verdict.kind === 'done' ? 'succeeded' : 'already_done', response, error: null };
  } catch (thrown) {
    const error = explained(needs, thrown);
    return failure(mayHaveRun(error, reply) ? 'unknown' : 'failed', error);
  }
}

function signingObstacle({ name, spec }: Order, { status, text }: TeslaReply): AppError | null {
  if (status === 500 && text.includes('not been paired')) return keyNotPaired();
  if (status !== 403 || !text.includes('Command Protocol required')) return null;
  return spec.direct
    ? signingRequired(`This vehicle requires signed commands, and the proxy cannot sign ${name}.`)
    : signingRequired();
}

function mayHaveRun(error: AppError, reply: TeslaReply | undefined): boolean {
  if (!reply) return asBody(error.details).may_have_run === true || error.code === 'INTERNAL_ERROR';
  // The proxy answers 500 for a sleeping car too.
  if (error.code === 'VEHICLE_ASLEEP') return false;
  return reply.status < 300 || (reply.status >= 500 && reply.status !== CAR_ERROR);
}

function explained({ log }: DeliveryNeeds, thrown: unknown): AppError {
  if (!(thrown instanceof AppError)) log.error({ err: thrown }, 'A command failed');
  return toAppError(thrown);
}

function failure(status: 'refused' | 'failed' | 'unknown', error: AppError): Outcome {
  const details = { ...asBody(error.details), may_have_run: status === 'unknown' };
  const { code, message, retryAfterSeconds } = error;
  return {
    status,
    response: null,
    error: { code, status: error.status, message, details, retryAfterSeconds },
  };
}

function asBody(value: unknown): Body {
  return isObject(value) ? value : {};
}
