import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { buildOpenApi } from '../../src/api/openapi/document.js';
import { can, procedure, router } from '../../src/platform/procedure/index.js';
import { sampleRouter } from './sample-router.js';
import { serveSamples } from './sample-server.js';

const text = JSON.stringify(buildOpenApi(sampleRouter));
const document = JSON.parse(text);
const { paths } = document;
const statuses = (operation: { responses: object }) => Object.keys(operation.responses).map(Number);

test('the server serves the document', async () => {
  const { body } = await (await serveSamples()).send('GET /openapi.json');
  expect(body).toEqual(document);
  expect(body).toMatchObject({ openapi: '3.1.0', info: { version: '1.0.0', license: { name: 'MIT' } } });
});

test('every reference resolves', () => {
  const references = Array.from(text.matchAll(/"\$ref":"#\/(.+?)"/g), ([, path = '']) => path.split('/'));
  expect(references.length).toBeGreaterThan(0);
  for (const path of references) expect(document).toHaveProperty(path);
});

test('statuses follow from the meta and the access rule', () => {
  expect(statuses(paths['/widgets'].post)).toEqual([201, 400, 401, 403, 413, 429, 500, 503]);
  expect(statuses(paths['/widgets/{id}'].get)).toEqual([200, 400, 401, 403, 404, 429, 500, 503]);
  expect(statuses(paths['/widgets/{id}'].put)).toContain(409);
  expect(statuses(paths['/widgets/sync'].post)[0]).toBe(202);
  expect(statuses(paths['/login'].get)).toEqual([200, 302, 400, 429, 500, 503]);
  expect(paths['/login'].get.responses[302].headers).toHaveProperty('Location');
  expect(document.components.schemas.Error.required).toEqual(['error', 'code']);
});

test('security follows from the meta', () => {
  expect(paths['/widgets'].post.security).toEqual([
    { apiKey: ['read'] },
    { forwardAuth: [] },
    { session: [] },
  ]);
  expect(paths['/metrics'].get.responses).toHaveProperty(['403']);
  expect(paths['/login'].get.security).toEqual([]);
  expect(Object.keys(document.components.securitySchemes)).toEqual(['apiKey', 'session', 'forwardAuth']);
  const send = procedure({ summary: 'Send', tag: 'Keys', route: 'POST /send', access: can.command() })
    .output(z.object({}))
    .mutation(() => ({}));
  expect(buildOpenApi(router({ send })).paths?.['/send']?.post?.security).toContainEqual({
    apiKey: ['command'],
  });
  const flags = { needsIdentity: true, credential: true, destructive: true } as const;
  const reset = procedure({
    summary: 'Reset',
    tag: 'Keys',
    route: 'POST /reset',
    access: can.write(),
    ...flags,
  })
    .output(z.object({}))
    .mutation(() => ({}));
  expect(buildOpenApi(router({ reset })).paths?.['/reset']?.post).toMatchObject({
    security: [{ forwardAuth: [] }, { session: [] }],
    parameters: [{ name: 'X-Sudo-Token', in: 'header' }, { name: 'Prefer' }],
    responses: { 501: {} },
  });
});

test('parameters keep their types, defaults and descriptions', () => {
  const parameter = (path: string, name: string) =>
    paths[path].get.parameters.find((one: { name: string }) => one.name === name);
  expect(parameter('/widgets', 'limit')).toMatchObject({
    in: 'query',
    schema: { type: 'integer', default: 50 },
  });
  expect(parameter('/widgets', 'ids').schema).toMatchObject({ type: 'array', items: { type: 'integer' } });
  expect(parameter('/widgets', 'ratio').description).toBe('Any ratio');
  expect(paths['/widgets'].get.parameters.filter((one: { required?: boolean }) => one.required)).toEqual([]);
  expect(parameter('/makers/{maker}/widgets', 'maker')).toMatchObject({
    in: 'path',
    required: true,
    schema: { anyOf: [{ type: 'integer' }, { type: 'string' }] },
  });
});

test('a body leaves out the path, and is required only when a field is', () => {
  const { required, content } = paths['/widgets/{id}'].put.requestBody;
  expect([required, Object.keys(content['application/json'].schema.properties)]).toEqual([
    false,
    ['count', 'name'],
  ]);
  expect(paths['/widgets'].post.requestBody.required).toBe(true);
  expect(paths['/widgets/{id}/command'].post.requestBody.content).toHaveProperty(['application/json']);
  expect(paths['/widgets/sync'].post).not.toHaveProperty('requestBody');
});

test('streams and probes are in it', () => {
  expect(paths['/ticks'].get.responses[200].content).toEqual({
    'text/event-stream': { schema: { $ref: '#/components/schemas/Tick' } },
  });
  for (const path of ['/healthz', '/readyz', '/metrics']) expect(paths[path].servers).toEqual([{ url: '/' }]);
});

test('headers, commands and aliases are declared', async () => {
  const { paths, components } = JSON.parse(await readFile('schema/openapi.json', 'utf8'));
  const names = ({ parameters }: { parameters: { name: string }[] }) => parameters.map(({ name }) => name);
  const send = paths['/vehicles/{vehicle_id}/command'].post;
  expect(names(send)).toEqual(expect.arrayContaining(['Idempotency-Key', 'Prefer']));
  expect(names(paths['/events'].get)).toContain('Last-Event-ID');
  expect(Object.keys(paths['/drives'].get.responses[200].headers)).toEqual([
    'Ignored-Fields',
    'Preference-Applied',
    'Link',
  ]);
  expect(send.requestBody.content['application/json'].schema.allOf).toEqual([
    { $ref: '#/components/schemas/CommandCall' },
  ]);
  expect(components.schemas.Command_set_charge_limit.properties.params.required).toEqual(['percent']);
  expect(components.schemas.Command_honk.description).toContain('`honk_horn`');
  expect(paths['/auth/me'].get.description).toContain('An alias of `GET /me`');
});

test('a redirect can be had as JSON', async () => {
  const { send } = await serveSamples();
  const { status, body } = await send('GET /login', undefined, { prefer: 'return=representation' });
  expect([status, body]).toEqual([200, { url: expect.any(String) }]);
});
