import { type ECDH, randomBytes } from 'node:crypto';
import type { AppError } from '../../../domain/errors.js';
import { type Micros, SECOND } from '../../../domain/time.js';
import { type Body, masked, withoutSecretsOf } from '../../../tesla/commands/index.js';
import { explain, memberOf, type TeslaReply, teslaFailed, vehicleAsleep } from '../../../tesla/index.js';
import {
  type Answer,
  type Domain,
  type Envelope,
  encodeHandshake,
  identityOf,
  isSpent,
  type Payload,
  payloadOf,
  readAnswer,
  readCorrection,
  readGreeting,
  type Session,
  type Setback,
  sign,
} from '../../../tesla/signing/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { signingKey, whyNoSigningKey } from '../partner/keys.js';
import { commandRejected, keyNotPaired, noSigningKey, outcomeUnknown, signingUnsupported } from './errors.js';
import type { Outcome } from './history.js';
import { type Order, signedBodyOf } from './order.js';
import { explained, failure, mayHaveArrived, outcomeOf, saysOffline } from './outcome.js';
import { Recent } from './recent.js';
import { REMEMBERED_CARS } from './route.js';

export type SignerNeeds = Needs<'config' | 'db' | 'secrets' | 'clock' | 'log'> & { tesla: TeslaLink };

/** Enough for a restart, a busy moment and a clash with another replica, one after the other. */
const MAX_TRIES = 5;
const BUSY_PAUSE: Micros = SECOND;
/** An older reading of the car's clock would date commands wrongly. */
const HANDSHAKE_PATIENCE: Micros = 10 * SECOND;

/** One command, with what signs it. */
interface Job {
  order: Order;
  payload: Payload;
  identity: ECDH;
  /** Names its session in the cache. */
  sessionId: string;
}

/** Signs commands and sends them through `signed_command`. The caller sends one at a time to each car. */
export class Signer {
  /** They never expire: a stale one costs one refusal, which is no more than a handshake. */
  private readonly sessions = new Recent<Session>(2 * REMEMBERED_CARS);

  constructor(private readonly needs: SignerNeeds) {}

  /** Signs anew only after the car itself has said that the command did not run. Throws if it was not sent. */
  async send(order: Order): Promise<Outcome> {
    const job = await this.jobFor(order);
    for (let tries = 1; ; tries++) {
      const answer = await this.attempt(job);
      if ('status' in answer) return answer;
      if (answer.kind === 'result') return outcomeOf(order, answer.response);
      if (answer.kind === 'unreadable') return unknown(`The car's reply is unclear: ${answer.why}.`);
      const { remedy, meaning } = answer.fault;
      if (remedy === 'unknown') return unknown(`The car gave no result: ${meaning}.`);
      // Corrections have not helped, as when the car's clock went back. The next command starts afresh.
      if (tries === MAX_TRIES && remedy !== 'wait') this.sessions.delete(job.sessionId);
      if (tries === MAX_TRIES || remedy === 'pair' || remedy === 'stop') throw errorOf(order, answer);
      if (remedy === 'wait') await this.needs.clock.sleep(BUSY_PAUSE);
    }
  }

  private async jobFor(order: Order): Promise<Job> {
    const key = await signingKey(this.needs);
    if (!key) throw noSigningKey(await whyNoSigningKey(this.needs));
    const payload = payloadOf(order.spec.upstream, signedBodyOf(order), this.needs.clock.now());
    if (!payload) throw new Error(`${order.spec.upstream} has no signed form`);
    const identity = identityOf(key);
    const sessionId = `${order.vin} ${payload.domain} ${identity.getPublicKey('base64', 'compressed')}`;
    return { order, payload, identity, sessionId };
  }

  /** The car's answer, or the outcome of a call that brought none. */
  private async attempt(job: Job): Promise<Answer | Outcome> {
    const { order, payload, identity, sessionId } = job;
    const { clock } = this.needs;
    const known = this.sessions.get(sessionId);
    const session = known && !isSpent(known, clock.now()) ? known : await this.shakeHands(job);
    if ('kind' in session) return session;

    const command = sign(session, envelopeFor(order, payload.domain), payload.bytes, clock.now());
    this.sessions.set(sessionId, command.session);
    let reply: TeslaReply;
    try {
      reply = await this.post(order, command.bytes, {
        command: order.spec.upstream,
        params: masked(order.body),
      });
    } catch (thrown) {
      const error = explained(this.needs, thrown);
      return failure(mayHaveArrived(error) ? 'unknown' : 'failed', error);
    }
    const bytes = messageIn(reply);
    if (!bytes) return unanswered(reply);

    const answer = readAnswer(command, bytes);
    if (answer.kind === 'result') return answer;
    const corrected = readCorrection(identity, command, bytes, clock.now());
    if (corrected) this.sessions.set(sessionId, corrected);
    else if (answer.kind === 'unreadable' || answer.fault.remedy !== 'wait') this.sessions.delete(sessionId);
    return answer;
  }

  /** A new session, or a fault worth waiting out. No command has gone out, so nothing here is unknown. */
  private async shakeHands({ order, payload, identity }: Job): Promise<Session | Setback> {
    const { clock } = this.needs;
    const envelope = envelopeFor(order, payload.domain);
    const askedAt = clock.now();
    const request = encodeHandshake(envelope, identity.getPublicKey());
    const reply = await this.post(order, request, { handshake_for: order.spec.upstream });
    const bytes = messageIn(reply);
    if (!bytes) throw reply.status === 503 ? vehicleAsleep() : refusalIn(reply);
    if (clock.now() - askedAt > HANDSHAKE_PATIENCE)
      throw errorOf(order, { kind: 'unreadable', why: 'it came too late' });
    const greeting = readGreeting(identity, envelope, bytes, clock.now());
    if (greeting.kind === 'session') return greeting.session;
    if (greeting.kind === 'fault' && greeting.fault.remedy === 'wait') return greeting;
    throw errorOf(order, greeting);
  }

  /** Tesla does not say whether it bills a handshake. Counting it as a command keeps the budget safe. */
  private async post(order: Order, message: Buffer, loggedBody: Body): Promise<TeslaReply> {
    const body = { routable_message: message.toString('base64') };
    const reply = await this.needs.tesla.forVehicle(order.vehicleId, {
      method: 'POST',
      path: `/vehicles/${order.vin}/signed_command`,
      body,
      loggedBody,
      secrets: order.body,
      billing: 'command',
      actorId: order.actorId,
    });
    return withoutSecretsOf(body, reply);
  }
}

function envelopeFor({ vin }: Order, domain: Domain): Envelope {
  return { vin, domain, address: randomBytes(16), uuid: randomBytes(16) };
}

function messageIn({ status, body }: TeslaReply): Buffer | null {
  const response = memberOf(body, 'response');
  return status === 200 && typeof response === 'string' ? Buffer.from(response, 'base64') : null;
}

function refusalIn(reply: TeslaReply): AppError {
  return reply.status === 422 ? signingUnsupported() : explain(reply);
}

/** Cars have moved a trunk while Tesla answered 503, so only a 408 that says "offline" counts as asleep. */
function unanswered(reply: TeslaReply): Outcome {
  const isRefusal = reply.status === 408 ? saysOffline(reply) : reply.status >= 300 && reply.status < 500;
  if (isRefusal) return failure('failed', refusalIn(reply));
  return unknown(`Tesla answered ${reply.status}, with no reply from the car.`, explain(reply).details);
}

function unknown(cause: string, details?: unknown): Outcome {
  const message = `${cause} The command may have run. Check the car before sending it again.`;
  return failure('unknown', outcomeUnknown(message, { details }));
}

function errorOf({ name }: Order, setback: Setback): AppError {
  if (setback.kind === 'unreadable')
    return teslaFailed(`The car's reply to the handshake cannot be used: ${setback.why}. Try again.`);
  const { code, remedy, meaning } = setback.fault;
  const options = { details: { fault: code } };
  if (remedy === 'pair') return keyNotPaired(undefined, options);
  return commandRejected(`The car did not accept ${name}: ${meaning}.`, options);
}
