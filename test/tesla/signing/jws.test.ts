import { createECDH, createPrivateKey } from 'node:crypto';
import { expect, test } from 'vitest';
import { isSchnorrSignature, verifiedClaims } from '../../../src/simulator/tesla/jws.js';
import { nonceFor, signSchnorr, signTelemetryConfig } from '../../../src/tesla/signing/jws.js';
import vectors from '../../fixtures/tesla/jws.json' with { type: 'json' };

const hex = (text: string) => Buffer.from(text, 'hex');

function keyOf(secret: string) {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(hex(secret));
  const point = curve.getPublicKey();
  const [d, x, y] = [hex(secret), point.subarray(1, 33), point.subarray(33)].map((part) =>
    part.toString('base64url'),
  );
  return createPrivateKey({ key: { kty: 'EC', crv: 'P-256', d, x, y }, format: 'jwk' });
}

const key = keyOf(vectors.privateKey);
const point = hex(vectors.publicKey);
const PUBLISHED_SECRET = '03'.padEnd(64, '0');

test("the token is the one that Tesla's proxy makes", () => {
  expect(signTelemetryConfig(key, vectors.config)).toBe(vectors.postedBody.token);
});

test.each(vectors.signatures)("signature %# has Tesla's bytes", async ({ message, signature }) => {
  expect(signSchnorr(key, Buffer.from(message)).toString('hex')).toBe(signature);
  expect(await isSchnorrSignature(hex(signature), Buffer.from(message), point)).toBe(true);
  expect(await isSchnorrSignature(hex(signature), Buffer.from(`${message}.`), point)).toBe(false);
});

test("Tesla's published signature", () => {
  expect(signSchnorr(keyOf(PUBLISHED_SECRET), Buffer.from('hello world')).toString('hex')).toBe(
    '7cfdbeb5baa730540401550bdefa20976453e8539ae4b2f26ce33125801a08f90ed20c3d846497ff82cc9772e3db4703982f47bd0b0b89dfb9a49cd2e524054602b1e05fbf95f5686faea7a5809eb92f5ecc22eae74ceccc5e2a65dd67ff20fc',
  );
});

test('a nonce that is too large gives way to the next', () => {
  const digest = hex('0080c36864c5f2f460e3767983c65677b65cef901bcedcb223f9b365c68f52f6');
  expect(nonceFor(hex(PUBLISHED_SECRET), digest).toString('hex')).toBe(
    '264fc6592fbea24fd0954e0b86b886e8743161758ddad2f7e9fed75a0019e005',
  );
});

test("the simulator takes only the registered key's untouched token", async () => {
  const { token } = vectors.postedBody;
  expect(await verifiedClaims(token, point)).toMatchObject(vectors.config);
  const [header, , signature] = token.split('.');
  const otherClaims = signTelemetryConfig(key, { ...vectors.config, port: 1 }).split('.')[1];
  for (const [bad, reason] of [
    [[header, otherClaims, signature].join('.'), 'invalid signature'],
    [signTelemetryConfig(keyOf(PUBLISHED_SECRET), vectors.config), 'registered public key'],
    [undefined, 'not a Tesla.SS256 token'],
  ])
    await expect(verifiedClaims(bad, point)).rejects.toMatchObject({
      answer: { status: 400, body: { error: expect.stringContaining(reason) } },
    });
});
