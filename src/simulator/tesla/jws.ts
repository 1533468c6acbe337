import { createHash } from 'node:crypto';
import { z } from 'zod';
import { failure } from './http.js';

const Header = z.object({ alg: z.literal('Tesla.SS256'), typ: z.literal('JWT') });
const Claims = z.looseObject({ aud: z.literal('com.tesla.fleet.TelemetryClient'), iss: z.base64() });

const numberIn = (bytes: Buffer): bigint => BigInt(`0x${bytes.toString('hex')}`);

/** A signature is V and r. It is good when rG + cA = V, where c is a hash of G, V, A and the message. */
export async function isSchnorrSignature(signature: Buffer, message: Buffer, key: Buffer): Promise<boolean> {
  if (signature.length !== 96) return false;
  const { Point } = (await import('@noble/curves/nist.js')).p256;
  const v = Buffer.concat([Buffer.of(4), signature.subarray(0, 64)]);
  const hash = createHash('sha256');
  for (const part of [Point.BASE.toBytes(false), v, key, message])
    hash.update(Buffer.from(part.length.toString(16).padStart(8, '0'), 'hex')).update(part);
  const c = Point.Fn.create(numberIn(hash.digest()));
  const r = Point.Fn.create(numberIn(signature.subarray(64)));
  const sum = Point.BASE.multiplyUnsafe(r).add(Point.fromBytes(key).multiplyUnsafe(c));
  return !sum.is0() && v.equals(sum.toBytes(false));
}

function decode<Part>(schema: z.ZodType<Part>, text: string): Part {
  try {
    return schema.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
  } catch {
    throw failure(400, 'token is not a Tesla.SS256 token for a telemetry client');
  }
}

/** What a token says, if the registered key signed it. */
export async function verifiedClaims(token: unknown, key: Buffer | null): Promise<object> {
  const [, header = '', claims = '', signature = ''] =
    /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(String(token)) ?? [];
  decode(Header, header);
  const said = decode(Claims, claims);
  if (!key || said.iss !== key.toString('base64'))
    throw failure(400, 'token was not issued by the registered public key');
  if (
    !(await isSchnorrSignature(Buffer.from(signature, 'base64url'), Buffer.from(`${header}.${claims}`), key))
  )
    throw failure(400, 'token has an invalid signature');
  return said;
}
