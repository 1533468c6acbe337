import { buildClientSchema, type GraphQLSchema, getIntrospectionQuery } from 'graphql';
import type { OpenAPIObject } from 'trpc-to-openapi';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { fieldNameOf } from '../../src/api/graphql/names.js';
import { forbidden } from '../../src/domain/errors.js';
import { listProcedures } from '../../src/platform/procedure/list.js';
import { replaceParameters, routesOf } from '../../src/platform/procedure/routes.js';
import { EVERY_AI_FEATURE } from '../support/ai-features.js';
import { startApp, type TestApp } from '../support/app.js';
import { appRouter } from '../support/procedures.js';

let app: TestApp;
let openapi: OpenAPIObject;
let graph: GraphQLSchema;

beforeAll(async () => {
  app = await startApp({ env: EVERY_AI_FEATURE });
  openapi = (await app.get('/openapi.json')).body;
  graph = buildClientSchema((await app.graphql(getIntrospectionQuery())).data);
  // The gate refuses each call by name: the reply proves which procedure a route reached, and nothing runs.
  vi.spyOn(app.services.gate, 'pass').mockImplementation(({ path }) => Promise.reject(forbidden(path)));
});
afterAll(() => app.stop());

describe.each(listProcedures(appRouter))('$path', (procedure) => {
  const { path, type, meta } = procedure;

  test.each(routesOf(meta))('is served and documented at $method $path', async (route) => {
    const url = replaceParameters(route.path, () => '1');
    expect((await app.request(route.method, url)).body).toEqual({ error: path, code: 'FORBIDDEN' });
    expect(openapi.paths?.[route.path]).toMatchObject({
      [route.method.toLowerCase()]: { summary: meta.summary, operationId: expect.stringContaining(path) },
    });
  });

  test('is served by tRPC', async () => {
    const { body } = await app.request(type === 'mutation' ? 'POST' : 'GET', `/trpc/${path}`);
    // A subscription's refusal arrives as a stream, and so as text.
    expect(type === 'subscription' ? body : JSON.stringify(body)).toContain(`"message":"${path}"`);
  });

  test('is a GraphQL field', () => {
    const roots = {
      query: graph.getQueryType(),
      mutation: graph.getMutationType(),
      subscription: graph.getSubscriptionType(),
    };
    expect(Object.keys(roots[type]?.getFields() ?? {})).toContain(fieldNameOf(procedure));
  });
});
