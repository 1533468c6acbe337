import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

const [PRESENT, VERIFIED, HAS_KEY] = [0x01, 0x04, 0x40];
const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest();

interface Quirks {
  origin?: string;
  verified?: boolean;
  counter?: number;
}

/** One passkey, and the browser around it, in software. Like a synced passkey, it counts no uses. */
export function createAuthenticator(pageOrigin: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const rawId = randomBytes(16);
  const id = rawId.toString('base64url');

  const clientData = (type: string, challenge: string, { origin = pageOrigin }: Quirks) =>
    Buffer.from(JSON.stringify({ type, challenge, origin }));

  function authenticatorData(host: string, flags: number, { verified = true, counter = 0 }: Quirks) {
    const data = Buffer.concat([
      sha256(host),
      Buffer.from([flags | (verified ? VERIFIED : 0)]),
      Buffer.alloc(4),
    ]);
    data.writeUInt32BE(counter, 33);
    return data;
  }

  const answer = (parts: Record<string, Uint8Array>) => ({
    id,
    rawId: id,
    type: 'public-key',
    response: Object.fromEntries(
      Object.entries(parts).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64url')]),
    ),
  });

  return {
    create(options: { challenge: string; rp: { id: string } }, quirks: Quirks = {}) {
      const { x = '', y = '' } = publicKey.export({ format: 'jwk' });
      const point = [x, y].map((part) => new Uint8Array(Buffer.from(part, 'base64url')));
      // biome-ignore format: a COSE key for ES256
      const key = new Map<number, number | Uint8Array>([[1, 2], [3, -7], [-1, 1], [-2, point[0]], [-3, point[1]]]);
      const authData = Buffer.concat([
        authenticatorData(options.rp.id, PRESENT | HAS_KEY, quirks),
        Buffer.alloc(16),
        Buffer.from([0, rawId.length]),
        rawId,
        isoCBOR.encode(key),
      ]);
      const attestation = { fmt: 'none', attStmt: new Map(), authData: new Uint8Array(authData) };
      return answer({
        clientDataJSON: clientData('webauthn.create', options.challenge, quirks),
        attestationObject: isoCBOR.encode(new Map(Object.entries(attestation))),
      });
    },
    get(options: { challenge: string; rpId: string }, quirks: Quirks = {}) {
      const clientDataJSON = clientData('webauthn.get', options.challenge, quirks);
      const data = authenticatorData(options.rpId, PRESENT, quirks);
      const signature = sign('sha256', Buffer.concat([data, sha256(clientDataJSON)]), privateKey);
      return answer({ clientDataJSON, authenticatorData: data, signature });
    },
  };
}
