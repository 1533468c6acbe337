import { createECDH, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import ece from 'http_ece';

/** Gives the sender's key and claims, if the header is signed as RFC 8292 says. */
function readVapid(authorization = '') {
  const [, token = '', key = ''] = /^vapid t=(\S+), k=(\S+)$/.exec(authorization) ?? [];
  const [header, claims, signature] = token.split('.');
  const point = Buffer.from(key, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const publicKey = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const signed = verify(
    'sha256',
    Buffer.from(`${header}.${claims}`),
    { key: publicKey, dsaEncoding: 'ieee-p1363' },
    Buffer.from(signature, 'base64url'),
  );
  return signed ? { key, ...JSON.parse(Buffer.from(claims, 'base64url').toString()) } : null;
}

/** A push service as RFC 8030 describes it, with the one device that decrypts what it takes. */
export async function startPushService() {
  const device = createECDH('prime256v1');
  const keys = { p256dh: device.generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
  const received: { headers: object; sender: { key: string }; message: Record<string, string> }[] = [];
  const state = { gone: false };
  const server = createServer(async (request, response) => {
    const { headers } = request;
    const [body, sender] = [await buffer(request), readVapid(headers.authorization)];
    const refusal =
      (state.gone && 410) ||
      (!headers.ttl && 400) ||
      (sender?.aud !== origin && 403) ||
      (body.length > 4096 && 413);
    if (!refusal) {
      const text = ece.decrypt(body, { version: 'aes128gcm', privateKey: device, authSecret: keys.auth });
      received.push({ headers, sender, message: JSON.parse(text.toString()) });
    }
    response.writeHead(refusal || 201).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    subscription: { endpoint: `${origin}/push/${randomBytes(8).toString('hex')}`, keys },
    received,
    state,
    close: () => void server.close().closeAllConnections(),
  };
}
