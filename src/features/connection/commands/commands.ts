import { SpanStatusCode } from '@opentelemetry/api';
import { AppError, forbidden } from '../../../domain/errors.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { firmwareWarning, masked, parseCommand, withoutSecretsOf } from '../../../tesla/commands/index.js';
import { vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { Delivery, type DeliveryNeeds } from './delivery.js';
import { outcomeUnknown } from './errors.js';
import { CommandHistory, type Outcome } from './history.js';
import type { Order } from './order.js';
import { statusOf } from './route.js';
import type { CommandReply } from './schema.js';

export interface CommandRequest {
  caller: Caller;
  vehicleId: number;
  command: string;
  params?: unknown;
  wake?: boolean | undefined;
  idempotencyKey?: string | undefined;
  /** What asked for it, for the history: `api`, or an automation. */
  source: string;
}

export class Commands {
  readonly history: CommandHistory;
  private readonly delivery: Delivery;

  constructor(private readonly needs: DeliveryNeeds & Needs<'db' | 'directory' | 'registry' | 'tracer'>) {
    this.history = new CommandHistory(needs);
    this.delivery = new Delivery(needs);
  }

  /** Checks the caller's access itself, since background work does not pass the gate. */
  async send(request: CommandRequest): Promise<CommandReply> {
    const { caller, vehicleId, wake = false } = request;
    if (caller.impersonator || caller.key?.scopes.includes('command') === false) {
      throw forbidden('This caller may not send commands.');
    }
    await this.needs.directory.assertMay(caller, vehicleId, 'driver');
    const parsed = parseCommand(request.command, request.params);
    const vin = (await this.needs.registry.vinOf(vehicleId)) ?? vehicle.missing();

    const claim = await this.history.claim({
      vehicle_id: vehicleId,
      user_id: caller.userId,
      command: parsed.name,
      params: masked(parsed.body),
      wake,
      source: request.source,
      idempotency_key: request.idempotencyKey ?? null,
    });
    const order = { ...parsed, vehicleId, vin, actorId: caller.userId, wake };
    const outcome = typeof claim === 'number' ? await this.carryOut(claim, order) : claim;
    return this.withWarning(order, replyOf(parsed.name, outcome));
  }

  private async carryOut(claim: number, order: Order): Promise<Outcome> {
    const outcome = await this.traced(order);
    // An error in place of the car's answer would invite a second send.
    await this.history
      .finish(claim, outcome)
      .catch((err: unknown) =>
        this.needs.log.error({ err, id: claim }, "Could not store a command's outcome"),
      );
    return outcome;
  }

  private async withWarning({ spec, vehicleId }: Order, reply: CommandReply): Promise<CommandReply> {
    if (spec.schedules !== 'legacy') return reply;
    const warning = firmwareWarning(spec, (await statusOf(this.needs.tesla, vehicleId))?.firmware ?? null);
    return warning ? { ...reply, message: `${reply.message} ${warning}`, warning } : reply;
  }

  private traced(order: Order): Promise<Outcome> {
    const attributes = { 'tesla.vehicle.vin': order.vin, 'tesla.command': order.name };
    return this.needs.tracer.startActiveSpan('tesla.command', { attributes }, async (span) => {
      const outcome = scrubbed(order, await this.delivery.deliver(order));
      span.setAttribute('tesla.command.status', outcome.status);
      if (outcome.error) span.setStatus({ code: SpanStatusCode.ERROR, message: outcome.error.code });
      span.end();
      return outcome;
    });
  }
}

function scrubbed({ body }: Order, { status, response, error }: Outcome): Outcome {
  return {
    status,
    response: withoutSecretsOf(body, response),
    error: error && {
      ...error,
      ...withoutSecretsOf(body, { message: error.message, details: error.details }),
    },
  };
}

function replyOf(name: string, { status, response, error }: Outcome): CommandReply {
  if (error) {
    const { code, message, details, retryAfterSeconds } = error;
    const kind = { code, status: error.status, description: message };
    throw new AppError(kind, message, { details, retryAfterSeconds });
  }
  if (!response) throw outcomeUnknown(undefined, { details: { may_have_run: true } });
  const message = status === 'already_done' ? `Nothing to do for ${name}: already done.` : `Sent ${name}.`;
  return { message, result: response, response };
}
