import type { ECDH } from 'node:crypto';
import type { Micros } from '../../domain/time.js';
import { BUSY, type Fault, faultOf, UNKNOWN_KEY } from './faults.js';
import { decrypt } from './keys.js';
import { Domain, decodeReply, decodeSessionInfo, type Envelope, type Reply } from './messages.js';
import { metadata, SignatureType } from './metadata.js';
import { type Session, type SignedCommand, sessionIn, updated } from './session.js';
import { BadMessage, Fields } from './wire.js';

const WAIT = 1;
const REFUSED = 1;
const SECURITY_HASH_BYTES = 17;
const SECURITY_ERRORS = [
  'NONE',
  'UNKNOWN',
  'CLOSURES_OPEN',
  'ALREADY_ON',
  'DISABLED_FOR_USER_COMMAND',
  'VEHICLE_NOT_IN_PARK',
  'UNAUTHORIZED',
  'NOT_ALLOWED_OVER_TRANSPORT',
];

/** In the words of Tesla's proxy, so that a command reads the same whichever way it went. */
export type Result = { result: boolean; reason: string };

/** A reply that brings no session or result. */
export type Setback = { kind: 'fault'; fault: Fault } | { kind: 'unreadable'; why: string };
export type Greeting = { kind: 'session'; session: Session } | Setback;
export type Answer = { kind: 'result'; response: Result } | Setback;

const faulted = (code: number): Setback => ({ kind: 'fault', fault: faultOf(code) });
const DONE: Answer = { kind: 'result', response: { result: true, reason: '' } };
const refused = (speaker: string, reason: string): Answer => ({
  kind: 'result',
  response: { result: false, reason: `${speaker} could not execute command: ${reason}` },
});

function orUnreadable<Read>(read: () => Read): Read | Setback {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadMessage) return { kind: 'unreadable', why: error.message };
    throw error;
  }
}

function replyTo({ domain, address, uuid }: Envelope, bytes: Uint8Array): Reply {
  const reply = decodeReply(bytes);
  // The security domain usually leaves the request's id out.
  const namesRequest = domain === Domain.security || reply.requestUuid.equals(uuid);
  if (reply.domain !== domain || !reply.address.equals(address) || !namesRequest)
    throw new BadMessage('it answers another request');
  return reply;
}

function faultIn({ fault, status, sessionInfo }: Reply): Setback | null {
  if (fault) return faulted(fault);
  if (sessionInfo && !decodeSessionInfo(sessionInfo.bytes).keyPaired) return faulted(UNKNOWN_KEY);
  return status === WAIT ? faulted(BUSY) : null;
}

/** Reads the reply to a handshake. */
export function readGreeting(identity: ECDH, envelope: Envelope, bytes: Uint8Array, now: Micros): Greeting {
  return orUnreadable<Greeting>(() => {
    const reply = replyTo(envelope, bytes);
    return faultIn(reply) ?? { kind: 'session', session: sessionIn(reply, identity, envelope, now) };
  });
}

function plaintextOf(reply: Reply, { envelope, session, tag }: SignedCommand): Buffer {
  const { encryption, payload, flags, fault } = reply;
  if (!encryption) return payload;
  const { domain, vin } = envelope;
  const hash = Buffer.concat([Buffer.of(SignatureType.command), tag]);
  const requestHash = domain === Domain.security ? hash.subarray(0, SECURITY_HASH_BYTES) : hash;
  const { counter } = encryption;
  const covered = metadata({ type: SignatureType.reply, domain, vin, counter, flags, requestHash, fault });
  return decrypt(session.key, covered, payload, encryption);
}

function infotainmentAnswer(message: Fields): Answer {
  const status = message.nested(1);
  return status.int(1) === REFUSED ? refused('car', status.nested(2).bytes(1).toString()) : DONE;
}

function securityAnswer(message: Fields): Answer {
  if (message.has(46)) {
    const code = message.nested(46).int(1);
    return refused('vcsec', `genericError:GENERICERROR_${SECURITY_ERRORS[code] ?? code}`);
  }
  if (!message.has(4)) return DONE;
  if (message.nested(4).int(1) === WAIT) return faulted(BUSY);
  throw new BadMessage('it gives no final result');
}

/** Reads the reply to a command. */
export function readAnswer(command: SignedCommand, bytes: Uint8Array): Answer {
  return orUnreadable(() => {
    const reply = replyTo(command.envelope, bytes);
    const plaintext = plaintextOf(reply, command);
    const fault = faultIn(reply);
    if (fault) return fault;
    if (reply.status !== 0 || reply.sessionInfo) throw new BadMessage('it gives no result');
    const read = command.envelope.domain === Domain.security ? securityAnswer : infotainmentAnswer;
    return read(new Fields(plaintext));
  });
}

/** The session as a refusal corrects it. Null when the refusal holds none that passes its check. */
export function readCorrection(
  identity: ECDH,
  { envelope, session }: SignedCommand,
  bytes: Uint8Array,
  now: Micros,
): Session | null {
  const told = orUnreadable(() => sessionIn(replyTo(envelope, bytes), identity, envelope, now));
  return 'kind' in told ? null : updated(session, told);
}
