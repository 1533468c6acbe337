import { createDecipheriv, createECDH, createHash, createHmac, type ECDH, type KeyObject } from 'node:crypto';
import { BadMessage } from './wire.js';

/** Our key pair, in the form that agrees on keys with a car. */
export function identityOf(privateKey: KeyObject): ECDH {
  const identity = createECDH('prime256v1');
  identity.setPrivateKey(privateKey.export({ format: 'jwk' }).d ?? '', 'base64url');
  return identity;
}

export function sharedKey(identity: ECDH, carKey: Uint8Array): Buffer {
  try {
    return createHash('sha1').update(identity.computeSecret(carKey)).digest().subarray(0, 16);
  } catch {
    throw new BadMessage("the car's key is not on the curve");
  }
}

export function subkey(key: Buffer, purpose: 'session info' | 'authenticated command'): Buffer {
  return createHmac('sha256', key).update(purpose).digest();
}

export function tagOf(key: Buffer, metadata: Buffer, message: Uint8Array): Buffer {
  return createHmac('sha256', key).update(metadata).update(message).digest();
}

export function decrypt(
  key: Buffer,
  metadata: Buffer,
  ciphertext: Buffer,
  { nonce, tag }: { nonce: Buffer; tag: Buffer },
): Buffer {
  try {
    const decipher = createDecipheriv('aes-128-gcm', key, nonce, { authTagLength: 16 });
    // Tesla's specification omits this hash, and its code has it.
    decipher.setAAD(createHash('sha256').update(metadata).digest()).setAuthTag(tag);
    return Buffer.concat([decipher.update(ciphertext), decipher.final()]);
  } catch {
    throw new BadMessage('it cannot be decrypted');
  }
}
