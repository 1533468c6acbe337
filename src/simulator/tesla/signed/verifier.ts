import { createCipheriv, createECDH, createHash, createHmac, randomBytes } from 'node:crypto';
import { type Micros, SECOND } from '../../../domain/time.js';
import { VCSEC } from './actions.js';
import { type Draft, encode, Fixed32, type Message } from './protobuf.js';

export const FAULT = {
  unknownKey: 3,
  signature: 5,
  counter: 6,
  domain: 8,
  command: 9,
  epoch: 15,
  expired: 17,
  lifetime: 20,
};

const LONGEST_LIFETIME_S = 30;

const hmac = (key: Buffer, ...parts: (Buffer | string)[]): Buffer =>
  parts.reduce((mac, part) => mac.update(part), createHmac('sha256', key)).digest();

const bigEndian = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

/** Items by their tags, which an object keeps in rising order. */
function metadata(items: Record<number, Buffer | undefined>): Buffer {
  const encoded = Object.entries(items).flatMap(([tag, value]) =>
    value ? [Number(tag), value.length, ...value] : [],
  );
  return Buffer.from([...encoded, 0xff]);
}

/** One domain of a car: it holds a key, and checks the commands that are signed for it. */
export class Verifier {
  private readonly keys = createECDH('prime256v1');
  private epoch = randomBytes(16);
  /** The highest so far, for each client's key. */
  private readonly counters = new Map<string, number>();
  private replies = 0;

  constructor(
    private readonly vin: Buffer,
    private readonly domain: number,
    private startedAt: Micros,
  ) {
    this.keys.generateKeys();
  }

  restart(now: Micros): void {
    this.epoch = randomBytes(16);
    this.counters.clear();
    this.startedAt = now;
  }

  /** The fields of a reply that tell a client its session, signed over the request's id. */
  sessionInfo(client: Buffer, challenge: Buffer, now: Micros): Draft {
    const counter = this.counters.get(client.toString('hex'));
    const clock = new Fixed32(this.clock(now));
    const info = encode({ 1: counter, 2: this.keys.getPublicKey(), 3: this.epoch, 4: clock });
    const covered = metadata({ 0: Buffer.of(6), 2: this.vin, 6: challenge });
    return { 15: info, 13: { 6: { 1: hmac(hmac(this.keyWith(client), 'session info'), covered, info) } } };
  }

  /** The fault of a signed request, or 0. A request that passes has used up its counter. */
  check(client: Buffer, request: Message, now: Micros): number {
    const signature = request.message(13).message(8);
    const [epoch, counter, expiresAt] = [signature.bytes(1), signature.varint(2), signature.fixed32(3)];
    if (!epoch.equals(this.epoch)) return FAULT.epoch;
    if (expiresAt < this.clock(now)) return FAULT.expired;
    if (expiresAt > this.clock(now) + LONGEST_LIFETIME_S) return FAULT.lifetime;
    const covered = metadata({
      0: Buffer.of(8),
      1: Buffer.of(this.domain),
      2: this.vin,
      3: epoch,
      4: bigEndian(expiresAt),
      5: bigEndian(counter),
      7: request.bool(52) ? bigEndian(request.varint(52)) : undefined,
    });
    const tag = hmac(hmac(this.keyWith(client), 'authenticated command'), covered, request.bytes(10));
    if (!tag.equals(signature.bytes(4))) return FAULT.signature;
    if (counter <= (this.counters.get(client.toString('hex')) ?? 0)) return FAULT.counter;
    this.counters.set(client.toString('hex'), counter);
    return 0;
  }

  /** The fields of a reply that carry this text, encrypted for the sender of the request. */
  encrypt(client: Buffer, request: Message, plaintext: Buffer): Draft {
    const tag = request.message(13).message(8).bytes(4);
    const counter = ++this.replies;
    const covered = metadata({
      0: Buffer.of(9),
      1: Buffer.of(this.domain),
      2: this.vin,
      5: bigEndian(counter),
      7: bigEndian(0),
      8: Buffer.of(8, ...(this.domain === VCSEC ? tag.subarray(0, 16) : tag)),
      9: bigEndian(0),
    });
    const nonce = randomBytes(12);
    const cipher = createCipheriv('aes-128-gcm', this.keyWith(client), nonce);
    cipher.setAAD(createHash('sha256').update(covered).digest());
    const ciphertext = Buffer.concat([cipher.update(plaintext), cipher.final()]);
    return { 10: ciphertext, 13: { 9: { 1: nonce, 2: counter, 3: cipher.getAuthTag() } } };
  }

  private clock(now: Micros): number {
    return Math.floor((now - this.startedAt) / SECOND);
  }

  private keyWith(client: Buffer): Buffer {
    return createHash('sha1').update(this.keys.computeSecret(client)).digest().subarray(0, 16);
  }
}
