import { expect, test } from 'vitest';
import { startServer } from './server.js';

test('a query runs over GET, keeps the headers of hooks and adds no CORS', async () => {
  const { url } = await startServer();
  const response = await fetch(`${url}?query={vehiclesLocked(id:1)}`, {
    headers: { origin: 'http://a.test' },
  });
  expect(await response.json()).toEqual({ data: { vehiclesLocked: true } });
  expect(response.headers.get('x-from-hook')).toBe('kept');
  expect(response.headers.get('access-control-allow-origin')).toBeNull();
});

test('a mutation runs neither over GET nor from a form', async () => {
  const { url, post, inputs } = await startServer();
  const response = await fetch(`${url}?query=mutation{save}`);
  expect([response.status, response.headers.get('allow')]).toEqual([405, 'POST']);
  const form = await post('query=mutation{save}', { 'content-type': 'application/x-www-form-urlencoded' });
  expect(form.status).toBe(415);
  expect(inputs).toEqual([]);
});

test('a body over 1 MB gets 413', async () => {
  const { post } = await startServer();
  const response = await post(JSON.stringify({ query: `{ crash } #${'x'.repeat(1024 * 1024)}` }));
  expect(response.status).toBe(413);
  expect(await response.json()).toEqual({
    error: expect.stringContaining('1 MB'),
    code: 'PAYLOAD_TOO_LARGE',
  });
});

test.each([
  '',
  '{',
  'null',
  '{}',
  '[{"query":"{ crash }"}]',
  '{"query":5}',
  '{"query":"{ crash }","variables":5}',
  '{"query":"{ nope }"}',
  '{"query":"subscription { signals(vehicleId: 1) { ts } }"}',
])('the body %j is a bad request', async (body) => {
  const { post } = await startServer();
  const response = await post(body, { accept: 'application/graphql-response+json' });
  expect(response.status).toBe(400);
  expect(await response.json()).toEqual({
    errors: [expect.objectContaining({ extensions: { code: 'BAD_REQUEST', status: 400 } })],
  });
});

test('bad JSON in the URL is a bad request', async () => {
  const { url } = await startServer();
  const response = await fetch(`${url}?query={crash}&variables={`);
  expect(response.status).toBe(400);
  expect(await response.json()).toMatchObject({ errors: [{ extensions: { code: 'BAD_REQUEST' } }] });
});

test('a browser gets GraphiQL, under a policy that admits no other host', async () => {
  const { url } = await startServer();
  const response = await fetch(url, { headers: { accept: 'text/html' } });
  const policy = response.headers.get('content-security-policy');
  expect((await response.text()).includes('renderYogaGraphiQL')).toBe(true);
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-/);
  expect(policy).not.toMatch(/https?:|\*/);
});
