import { chosen, Fields, fixed32, int, join, nested } from './wire.js';

/** The car's two computers. Each has its own key, epoch, clock and counter. */
export const Domain = { security: 2, infotainment: 3 } as const;
export type Domain = (typeof Domain)[keyof typeof Domain];

/** Asks the car to encrypt its reply. Releases before 2024.38 ignore it. */
export const ENCRYPT_REPLY = 2;

/** Whom a request goes to, and the two random values that tie the reply to it. */
export interface Envelope {
  vin: string;
  domain: Domain;
  address: Buffer;
  uuid: Buffer;
}

export interface Signature {
  publicKey: Buffer;
  epoch: Buffer;
  counter: number;
  /** In seconds on the domain's clock. */
  expiresAt: number;
  tag: Buffer;
}

export interface Reply {
  domain: number;
  address: Buffer;
  requestUuid: Buffer;
  flags: number;
  /** 0 done, 1 wait, 2 error. */
  status: number;
  fault: number;
  payload: Buffer;
  sessionInfo: { bytes: Buffer; tag: Buffer } | null;
  encryption: { nonce: Buffer; counter: number; tag: Buffer } | null;
}

export interface SessionInfo {
  counter: number;
  publicKey: Buffer;
  epoch: Buffer;
  clockTime: number;
  keyPaired: boolean;
}

function routing({ domain, address, uuid }: Envelope): Buffer {
  return join(nested(6, chosen.int(1, domain)), nested(7, nested(2, address)), nested(51, uuid));
}

export function encodeHandshake(envelope: Envelope, publicKey: Buffer): Buffer {
  return join(routing(envelope), nested(14, nested(1, publicKey)));
}

export function encodeCommand(envelope: Envelope, payload: Uint8Array, signature: Signature): Buffer {
  const { publicKey, epoch, counter, expiresAt, tag } = signature;
  const signer = nested(1, nested(1, publicKey));
  const hmac = nested(8, nested(1, epoch), int(2, counter), fixed32(3, expiresAt), nested(4, tag));
  return join(routing(envelope), int(52, ENCRYPT_REPLY), nested(10, payload), nested(13, signer, hmac));
}

export function decodeReply(bytes: Uint8Array): Reply {
  const message = new Fields(bytes);
  const status = message.nested(12);
  const signature = message.nested(13);
  const gcm = signature.nested(9);
  return {
    domain: message.nested(7).int(1),
    address: message.nested(6).bytes(2),
    requestUuid: message.bytes(50),
    flags: message.int(52),
    status: status.int(1),
    fault: status.int(2),
    payload: message.bytes(10),
    sessionInfo: message.has(15) ? { bytes: message.bytes(15), tag: signature.nested(6).bytes(1) } : null,
    encryption: signature.has(9) ? { nonce: gcm.bytes(1), counter: gcm.int(2), tag: gcm.bytes(3) } : null,
  };
}

export function decodeSessionInfo(bytes: Uint8Array): SessionInfo {
  const info = new Fields(bytes);
  return {
    counter: info.int(1),
    publicKey: info.bytes(2),
    epoch: info.bytes(3),
    clockTime: info.int(4),
    keyPaired: info.int(5) !== 1,
  };
}
