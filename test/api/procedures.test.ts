import { initTRPC } from '@trpc/server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Id, router } from '../../src/platform/procedure/index.js';
import { listProcedures } from '../../src/platform/procedure/list.js';
import { sample, sampleRouter } from './sample-router.js';

const one = () => 1;
async function* nothing() {}

test('lists nested procedures, with chained inputs merged', () => {
  const update = listProcedures(sampleRouter).find(({ path }) => path === 'widgets.update');
  expect(update?.type).toBe('mutation');
  expect(Object.keys(update?.input?.shape ?? {})).toEqual(['id', 'count', 'name']);
});

test.each([
  ['has no access rule', { a: initTRPC.create().procedure.output(Id).query(one) }],
  ['has no zod output schema', { a: sample('GET /a').query(one) }],
  ['has no event schema', { a: sample('GET /a').subscription(nothing) }],
  ['must be a GET', { a: sample('POST /a', { event: Id }).subscription(nothing) }],
  ['must be a zod object', { a: sample('GET /a').input(Id).output(Id).query(one) }],
  ['no such input field', { a: sample('GET /a/{id}').output(Id).query(one) }],
  [
    'a and b both claim GET /a/{y}',
    {
      a: sample('GET /a/{x}')
        .input(z.object({ x: Id }))
        .output(Id)
        .query(one),
      b: sample('GET /b', { aliases: ['GET /a/{y}'] })
        .input(z.object({ y: Id }))
        .output(Id)
        .query(one),
    },
  ],
])('refuses a router: %s', (message, procedures) => {
  expect(() => listProcedures(router(procedures))).toThrow(message);
});
