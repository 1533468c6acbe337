import { createECDH, createHash, createHmac, type KeyObject } from 'node:crypto';

// Tesla.SS256: a JWS whose signature is Schnorr's over P-256, in the form of RFC 8235.

const HEADER = { alg: 'Tesla.SS256', typ: 'JWT' };
const AUDIENCE = 'com.tesla.fleet.TelemetryClient';
const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

const toScalar = (bytes: Buffer): bigint => BigInt(`0x${bytes.toString('hex')}`);
const toBytes = (scalar: bigint): Buffer => Buffer.from(scalar.toString(16).padStart(64, '0'), 'hex');
const sha256 = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();
const secretOf = (key: KeyObject): Buffer => Buffer.from(key.export({ format: 'jwk' }).d ?? '', 'base64url');

/** The generator times the scalar, uncompressed. */
function pointOf(scalar: Buffer): Buffer {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(scalar);
  return curve.getPublicKey();
}

function withLength(bytes: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

/** RFC 6979, section 3.2. ECDSA would pick the same nonce and so give the key away: never use it with this key. */
export function nonceFor(secret: Buffer, digest: Buffer): Buffer {
  let key: Buffer = Buffer.alloc(32, 0);
  let value: Buffer = Buffer.alloc(32, 1);
  const mac = (...parts: Buffer[]): Buffer => createHmac('sha256', key).update(Buffer.concat(parts)).digest();
  const stir = (marker: number, ...seed: Buffer[]): void => {
    key = mac(value, Buffer.of(marker), ...seed);
    value = mac(value);
  };
  for (const marker of [0, 1]) stir(marker, secret, toBytes(toScalar(digest) % ORDER));
  for (;;) {
    value = mac(value);
    const candidate = toScalar(value);
    if (candidate > 0n && candidate < ORDER) return value;
    stir(0);
  }
}

/** 96 bytes: the two coordinates of the nonce's point, and the response. */
export function signSchnorr(key: KeyObject, message: Buffer): Buffer {
  const secret = secretOf(key);
  const nonce = nonceFor(secret, sha256(message));
  const commitment = pointOf(nonce);
  const transcript = [pointOf(toBytes(1n)), commitment, pointOf(secret), message];
  const challenge = toScalar(sha256(Buffer.concat(transcript.map(withLength))));
  const response = (toScalar(nonce) + ORDER - ((toScalar(secret) * challenge) % ORDER)) % ORDER;
  return Buffer.concat([commitment.subarray(1), toBytes(response)]);
}

/** With its members sorted at every level, as Tesla's own signer writes it. */
function encode(part: object): string {
  const json = JSON.stringify(part, (_name, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return Buffer.from(json).toString('base64url');
}

/** The `token` that `fleet_telemetry_config_jws` takes. */
export function signTelemetryConfig(key: KeyObject, config: object): string {
  const claims = { ...config, aud: AUDIENCE, iss: pointOf(secretOf(key)).toString('base64') };
  const signed = `${encode(HEADER)}.${encode(claims)}`;
  return `${signed}.${signSchnorr(key, Buffer.from(signed)).toString('base64url')}`;
}
