import { AppError } from '../../../domain/errors.js';
import { isObject } from '../../../domain/signals/index.js';
import { toAppError } from '../../../platform/procedure/index.js';
import { type Body, verdictOf } from '../../../tesla/commands/index.js';
import type { TeslaReply } from '../../../tesla/index.js';
import type { Needs } from '../needs.js';
import { commandRefused, outcomeUnknown } from './errors.js';
import type { Outcome } from './history.js';
import type { Order } from './order.js';

/** The car answered with an error. */
const CAR_ERROR = 540;

export function asBody(value: unknown): Body {
  return isObject(value) ? value : {};
}

/** What the car's `response` comes to. */
export function outcomeOf({ name }: Order, response: Body): Outcome {
  const verdict = verdictOf(response);
  if (verdict.kind === 'unclear') return failure('unknown', outcomeUnknown());
  if (verdict.kind === 'refused') {
    const message = `The car refused ${name}: ${verdict.reason || 'no reason given'}.`;
    return failure('refused', commandRefused(message, { details: { reason: verdict.reason, response } }));
  }
  return { status: verdict.kind === 'done' ? 'succeeded' : 'already_done', response, error: null };
}

export function failure(status: 'refused' | 'failed' | 'unknown', error: AppError): Outcome {
  const details = { ...asBody(error.details), may_have_run: status === 'unknown' };
  const { code, message, retryAfterSeconds } = error;
  return {
    status,
    response: null,
    error: { code, status: error.status, message, details, retryAfterSeconds },
  };
}

export function explained({ log }: Needs<'log'>, thrown: unknown): AppError {
  if (!(thrown instanceof AppError)) log.error({ err: thrown }, 'A command failed');
  return toAppError(thrown);
}

/** Whether a call that ended in this error, with no reply, can have reached the car. */
export function mayHaveArrived(error: AppError): boolean {
  return asBody(error.details).may_have_run === true || error.code === 'INTERNAL_ERROR';
}

/** Whether a reply that holds no answer of the car's leaves open that the command ran. */
export function mayHaveRun({ status }: TeslaReply): boolean {
  return status < 300 || (status >= 500 && status !== CAR_ERROR);
}

/** The one answer of Tesla's that shows that a command did not reach a car, where others only suggest it. */
export function saysOffline({ status, text }: TeslaReply): boolean {
  return status === 408 && text.includes('vehicle is offline');
}
