import { type ECDH, timingSafeEqual } from 'node:crypto';
import { type Micros, SECOND } from '../../domain/time.js';
import { sharedKey, subkey, tagOf } from './keys.js';
import { decodeSessionInfo, ENCRYPT_REPLY, type Envelope, encodeCommand, type Reply } from './messages.js';
import { metadata, SignatureType } from './metadata.js';
import { BadMessage } from './wire.js';

/** How long the car may take to receive a command. */
const LIFETIME_S = 10;
const EPOCH_BYTES = 16;
const LAST_COUNTER = 2 ** 32 - 1;
const LAST_SECOND = 2 ** 30;

/** What we share with one domain of one car. */
export interface Session {
  publicKey: Buffer;
  key: Buffer;
  epoch: Buffer;
  /** The last one used. */
  counter: number;
  /** The domain's clock, in seconds since its epoch began, and our time when we learnt it. */
  clockTime: number;
  learntAt: Micros;
}

export interface SignedCommand {
  envelope: Envelope;
  bytes: Buffer;
  tag: Buffer;
  /** The session with this command's counter used up. */
  session: Session;
}

/** The session that a reply describes. Throws unless the car made it for this very request. */
export function sessionIn(reply: Reply, identity: ECDH, { vin, uuid }: Envelope, now: Micros): Session {
  if (!reply.sessionInfo) throw new BadMessage('it describes no session');
  const { bytes, tag } = reply.sessionInfo;
  const { publicKey: carKey, epoch, counter, clockTime } = decodeSessionInfo(bytes);
  const key = sharedKey(identity, carKey);
  const covered = metadata({ type: SignatureType.sessionInfo, vin, challenge: uuid });
  const expected = tagOf(subkey(key, 'session info'), covered, bytes);
  if (tag.length !== expected.length || !timingSafeEqual(tag, expected))
    throw new BadMessage('its signature is wrong');
  const session = { publicKey: identity.getPublicKey(), key, epoch, counter, clockTime, learntAt: now };
  if (epoch.length !== EPOCH_BYTES || isSpent(session, now)) throw new BadMessage('its session is unusable');
  return session;
}

/** Takes in what the car says of a session. The counter never goes back, nor the clock within an epoch. */
export function updated(known: Session, told: Session): Session {
  if (told.epoch.equals(known.epoch) && told.clockTime < known.clockTime) return known;
  return { ...told, counter: Math.max(known.counter, told.counter) };
}

function expiryOf({ clockTime, learntAt }: Session, now: Micros): number {
  return clockTime + Math.max(0, Math.floor((now - learntAt) / SECOND)) + LIFETIME_S;
}

export function isSpent(session: Session, now: Micros): boolean {
  return session.counter >= LAST_COUNTER || expiryOf(session, now) > LAST_SECOND;
}

export function sign(session: Session, envelope: Envelope, payload: Uint8Array, now: Micros): SignedCommand {
  const { publicKey, key, epoch } = session;
  const { domain, vin } = envelope;
  const terms = { epoch, counter: session.counter + 1, expiresAt: expiryOf(session, now) };
  const covered = metadata({ type: SignatureType.command, domain, vin, flags: ENCRYPT_REPLY, ...terms });
  const tag = tagOf(subkey(key, 'authenticated command'), covered, payload);
  const bytes = encodeCommand(envelope, payload, { ...terms, publicKey, tag });
  return { envelope, bytes, tag, session: { ...session, counter: terms.counter } };
}
