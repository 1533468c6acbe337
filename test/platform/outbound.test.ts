import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { classifyAddress, outbound } from '../../src/platform/outbound.js';

let hits = 0;
let port = 0;
const server = createServer(async (request, reply) => {
  hits++;
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://mock');
  const body = await text(request);
  if (pathname === '/silent') return;
  if (pathname === '/reset') return request.socket.destroy();
  if (pathname === '/stalls') return reply.write('x');
  if (pathname === '/large') return reply.end('x'.repeat(2000));
  if (pathname === '/loop') return reply.writeHead(302, { location: '/loop' }).end();
  const location = searchParams.get('to');
  if (location) return reply.writeHead(Number(pathname.slice(1)), { location }).end();
  return reply.end(`${request.method} ${request.headers.authorization} ${body}`);
});
const at = (path: string, host = '127.0.0.1'): string => `http://${host}:${port}${path}`;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  port = (server.address() as AddressInfo).port;
});
afterAll(() => server.close().closeAllConnections());

test.each([
  ['public', ['8.8.8.8', '2606:4700::1', '::ffff:8.8.8.8']],
  ['private', ['127.0.0.1', '10.1.2.3', '192.168.0.1', '100.64.0.1', '::1', 'fd12::1', '::ffff:a00:1']],
  [
    'forbidden',
    [
      '169.254.1.1',
      '::ffff:a9fe:101',
      '::a9fe:101',
      '64:ff9b::a9fe:101',
      'fe80::1',
      'fd00:ec2::254',
      '0.0.0.0',
      '::',
      '224.0.0.1',
      'x',
    ],
  ],
])('classifies %s addresses', (kind, addresses) => {
  for (const address of addresses) expect(classifyAddress(address), address).toBe(kind);
});

test.each(['127.0.0.1', 'localhost', '2130706433'])(
  'does not reach %s without allowPrivate',
  async (host) => {
    const before = hits;
    await expect(outbound(at('/', host))).rejects.toMatchObject({ code: 'OUTBOUND_REFUSED' });
    expect(hits).toBe(before);
  },
);

test('follows redirects, and keeps credentials within the origin', async () => {
  const post = { allowPrivate: true, method: 'POST', body: 'hi', headers: { authorization: 'key' } };
  expect((await outbound(at('/307?to=/'), post)).text).toBe('POST key hi');
  expect((await outbound(at(`/302?to=${at('/', 'localhost')}`), post)).text).toBe('GET undefined ');
});

test.each([
  ['/silent?', 'within 50 ms', 50],
  ['/stalls?', 'within 50 ms', 50],
  ['/large?', 'over 1000 bytes', 10_000],
  ['/loop?', 'more than 5 times', 10_000],
  ['/reset?', 'ECONNRESET', 10_000],
  ['/302?to=data:secret&', 'http or https', 10_000],
])('%s fails without its path or query', async (path, cause, timeoutMs) => {
  const call = outbound(at(`${path}key=secret`), { allowPrivate: true, timeoutMs, maxBytes: 1000 });
  await expect(call).rejects.toThrow(cause);
  await expect(call).rejects.not.toThrow(/secret|\//);
});
