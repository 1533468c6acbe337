import { describe, expect, test } from 'vitest';
import { open, serveSamples } from './sample-server.js';

const MB = 1024 * 1024;
const nested = (levels: number) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;

describe('input', () => {
  test.each([
    ['/widgets', {}],
    ['/widgets/?limit=5&ratio=-1.5&shiny=false&size=2', { limit: 5, ratio: -1.5, shiny: false, size: 2 }],
    ['/widgets?name=007&ratio=null&other=1', { name: '007', ratio: null }],
    ['/widgets?ids=1&ids=2', { ids: [1, 2] }],
    ['/widgets?ids=1,2', { ids: [1, 2] }],
    ['/widgets?ids=1', { ids: [1] }],
    ['/makers/7/widgets?maker=8', { maker: 7 }],
    ['/makers/12345678901234567/widgets', { maker: '12345678901234567' }],
  ])('%s is read by the schema', async (path, expected) => {
    const { send } = await serveSamples();
    expect((await send(`GET ${path}`)).body).toEqual({ got: { limit: 50, ...expected } });
  });

  test.each([
    'limit=',
    'limit=0x10',
    'limit=1.5',
    'limit=1&limit=2',
    'shiny=maybe',
    'ratio=1e999',
    'name=%00',
  ])('?%s is a 400 that names the field', async (query) => {
    const { send } = await serveSamples();
    const { status, body } = await send(`GET /widgets?${query}`);
    expect([status, body.code, body.details.fields[0].field]).toEqual([
      400,
      'BAD_REQUEST',
      query.split('=')[0],
    ]);
  });

  test('a body is never coerced, and the path wins over it', async () => {
    const { send } = await serveSamples();
    expect((await send('PUT /widgets/3?count=1', '{"id":9,"count":2}')).body.got).toEqual({
      id: 3,
      count: 2,
    });
    expect((await send('PUT /widgets/3', '{"count":"2"}')).body.error).toMatch(/^count: /);
  });

  test('a loose object takes the whole body and no stray query', async () => {
    const { send } = await serveSamples();
    const { body } = await send('POST /widgets/3/command?stray=1', '{"on":"false","x":[null]}');
    expect(body.got).toEqual({ id: 3, on: 'false', x: [null] });
  });

  test.each([undefined, 'application/json', 'application/x-www-form-urlencoded', 'text/plain', 'nonsense'])(
    'content type %s works with JSON and with no body',
    async (type) => {
      const { send } = await serveSamples();
      const headers = type ? { 'content-type': type } : undefined;
      expect(await send('POST /widgets/sync', undefined, headers)).toMatchObject({
        status: 202,
        body: 'queued',
      });
      expect(await send('POST /widgets', '{"name":"a&b=é"}', headers)).toMatchObject({
        status: 201,
        body: { got: { name: 'a&b=é' } },
      });
    },
  );

  test('an offer to upgrade to HTTP/2 is served as an ordinary request', async () => {
    const { send } = await serveSamples();
    const reply = await send('POST /widgets', '{"name":"a"}', { connection: 'Upgrade', upgrade: 'h2c' });
    expect(reply).toMatchObject({ status: 201, body: { got: { name: 'a' } } });
  });
});

test('302 goes to the url of the output', async () => {
  const { api } = await serveSamples();
  const response = await open(`${api}/login`);
  expect([response.statusCode, response.headers.location]).toEqual([302, '/signed-in']);
});

describe('errors', () => {
  test.each([
    ['GET /widgets/1', undefined, 404, 'widget_not_found', 'widget'],
    ['POST /nowhere', '{', 404, 'NOT_FOUND', 'POST /api/v1/nowhere'],
    ['DELETE /widgets', undefined, 405, 'METHOD_NOT_ALLOWED', 'GET, POST'],
    ['GET /widgets/%zz', undefined, 400, 'BAD_REQUEST', 'URL'],
    ['POST /widgets', '{"name":', 400, 'BAD_REQUEST', 'not valid JSON'],
    ['POST /widgets', '[]', 400, 'BAD_REQUEST', 'JSON object'],
    ['POST /widgets', Buffer.from([0x22, 0xff, 0x22]), 400, 'BAD_REQUEST', 'UTF-8'],
    [
      'POST /widgets/1/command',
      '{"a":[{"b":"\\u0000"}]}',
      400,
      'BAD_REQUEST',
      'a.0.b: Text must not contain a NUL',
    ],
    ['POST /widgets/1/command', '{"a\\u0000":1}', 400, 'BAD_REQUEST', 'NUL'],
    ['POST /widgets', '{"name":"\\ud83d"}', 400, 'BAD_REQUEST', 'surrogate'],
  ])('%s with %s is %i', async (route, body, status, code, words) => {
    const { send } = await serveSamples();
    expect(await send(route, body)).toMatchObject({
      status,
      body: { code, error: expect.stringContaining(words) },
    });
  });

  test('bad JSON is not quoted back', async () => {
    const { send } = await serveSamples();
    const { status, body } = await send('POST /widgets', '{"pin": x1234}');
    expect(status).toBe(400);
    expect(body.error).not.toContain('1234');
  });

  test('Retry-After is whole seconds', async () => {
    const { send } = await serveSamples();
    expect(await send('GET /limited')).toMatchObject({ status: 429, headers: { 'retry-after': '7' } });
  });

  test('an unexpected failure is logged once and not shown', async () => {
    const { send, errorLogs } = await serveSamples();
    const { status, body } = await send('GET /broken');
    expect([status, body.code]).toEqual([500, 'INTERNAL_ERROR']);
    expect(JSON.stringify(body)).not.toContain('hunter2');
    expect(errorLogs()).toEqual([expect.stringContaining('hunter2')]);
  });
});

describe('limits', () => {
  test.each([{}, { 'transfer-encoding': 'chunked' }])('a body may be 1 MB (%o)', async (headers) => {
    const { send } = await serveSamples();
    expect((await send('POST /widgets/sync', '{}'.padEnd(MB), headers)).status).toBe(202);
    expect(await send('POST /widgets/sync', '{}'.padEnd(MB + 1), headers)).toMatchObject({
      status: 413,
      body: { code: 'PAYLOAD_TOO_LARGE', error: expect.stringContaining('1 MB') },
    });
  });

  test('a procedure may raise its limit and check its own input', async () => {
    const { send } = await serveSamples();
    const body = (length: number) => JSON.stringify({ text: '\0'.padEnd(length) });
    expect((await send('POST /bulk', body(MB + 5))).body).toEqual({ length: MB + 5 });
    expect((await send('POST /bulk', body(2 * MB))).body.error).toContain('2 MB');
  });

  test('input may nest 32 levels', async () => {
    const { send } = await serveSamples();
    expect((await send('POST /widgets/1/command', nested(32))).status).toBe(200);
    for (const levels of [33, 100_000]) {
      const reply = await send('POST /widgets/1/command', nested(levels));
      expect(reply).toMatchObject({ status: 400, body: { error: expect.stringContaining('32 levels') } });
    }
  });

  test('an oversized URL names the limit', async () => {
    const { send } = await serveSamples();
    const reply = await send(`GET /widgets?name=${'x'.repeat(17_000)}`);
    expect(reply).toMatchObject({ status: 431, body: { code: 'HEADERS_TOO_LARGE' } });
  });
});
