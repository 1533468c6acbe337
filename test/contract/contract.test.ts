import { describe, expect, test } from 'vitest';
import { findBreaks } from '../../scripts/contract/breaks.js';
import { type Contract, contractOf, readReleased, workingTree } from '../../scripts/contract/contract.js';
import type { Schema } from '../../scripts/contract/json-schema.js';
import { type OpenApi, type Operation, openApiBreaks } from '../../scripts/contract/openapi.js';
import { ConfigSchema } from '../../src/platform/config/schema.js';

const current = contractOf(workingTree);

test('nothing that was released is broken', () => {
  expect(findBreaks(readReleased(), current)).toEqual([]);
});

test('the names read from the sources are complete', () => {
  expect(current.settings).toEqual(Object.keys(ConfigSchema.shape));
  expect(current.commands).toEqual(expect.arrayContaining(['serve', 'migrate --reset-dirty']));
});

test('an edited migration is caught, and other line endings are not', () => {
  const after = (edit: (text: string) => string): string[] => {
    const read = (path: string): string => (path.includes('0002') ? edit : String)(workingTree.read(path));
    const { migrations } = contractOf({ ...workingTree, read });
    return findBreaks({ ...small, migrations: current.migrations }, { ...small, migrations });
  };
  expect(after((text) => `${text}--`)).toEqual(['migrations/0002_access.sql: edited']);
  expect(after((text) => text.replace(/\r?\n/g, '\r\n'))).toEqual([]);
});

const small: Contract = {
  openapi: { paths: { '/a': { get: {} } } },
  graphql: 'type Query { a: Int! }',
  migrations: { '0001.sql': 'sum' },
  settings: ['PORT'],
  commands: ['migrate', 'migrate --force'],
};

test.each<[Partial<Contract>, string]>([
  [{ openapi: { paths: { '/a': { post: {} } } } }, 'GET /a: removed'],
  [{ graphql: 'type Query { b: Int! }' }, 'GraphQL: Query.a was removed'],
  [{ graphql: 'type Query { a: Int }' }, 'GraphQL: Query.a changed type'],
  [{ graphql: 'type Query { a(id: Int!): Int! }' }, 'required arg id'],
  [{ migrations: {} }, 'migrations/0001.sql: removed'],
  [{ settings: [] }, 'setting PORT: removed'],
  [{ commands: ['migrate'] }, 'voltrail migrate --force: removed'],
])('%j is caught', (change, fault) => {
  expect(findBreaks(small, { ...small, ...change })).toEqual([expect.stringContaining(fault)]);
});

test('additions pass', () => {
  const grown: Contract = {
    openapi: {
      paths: {
        '/a': { get: { parameters: [{ in: 'query', name: 'q' }], responses: { 404: {} } }, put: {} },
        '/b': { get: {} },
      },
    },
    graphql: 'type Query { a(id: Int): Int!, b: Int }',
    migrations: { ...small.migrations, '0002.sql': 'other' },
    settings: ['HOST', 'PORT'],
    commands: [...small.commands, 'serve'],
  };
  expect(findBreaks(small, grown)).toEqual([]);
});

describe('OpenAPI', () => {
  const document = (post: Operation, schemas = {}): OpenApi => ({
    paths: { '/a': { post } },
    components: { schemas },
  });
  const query = { in: 'query', name: 'q' };
  const text: Schema = { type: 'string' };
  const integer: Schema = { type: 'integer' };

  test.each<[Operation, Operation, string]>([
    [{ parameters: [query] }, {}, 'query q: removed'],
    [{}, { parameters: [{ ...query, required: true }] }, 'query q: now required'],
    [
      { parameters: [{ ...query, schema: text }] },
      { parameters: [{ ...query, schema: integer }] },
      'query q: no longer takes string',
    ],
    [{}, { requestBody: { required: true } }, 'body: now required'],
    [{ responses: { 200: {} } }, { responses: { 201: {} } }, '200: removed'],
    [
      { responses: { 200: { content: { 'text/csv': {} } } } },
      { responses: { 200: {} } },
      '200: text/csv removed',
    ],
    [{ operationId: 'a.b' }, { operationId: 'a.c' }, 'operation a.b: now a.c'],
  ])('%j to %j is caught', (was, now, fault) => {
    expect(openApiBreaks(document(was), document(now))).toEqual([`POST /a ${fault}`]);
  });

  const self: Schema = { $ref: '#/components/schemas/Thing' };
  const object = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
    type: 'object',
    properties,
    required,
  });
  const oneOf = (...values: string[]): Schema => ({ ...text, enum: values });
  const nullable: Schema = { anyOf: [text, { type: 'null' }] };
  const tagged = (tag: string, x: Schema): Schema => object({ kind: { ...text, const: tag }, x });

  // Each schema is both the request and the reply: "body" faults are of the input, "200" of the output.
  test.each<[string, Schema, Schema, string[]]>([
    ['a removed field', object({ x: text }), object({}), ['body.x: removed', '200.x: removed']],
    ['a new optional field', object({}), object({ x: text }), []],
    ['a new required field', object({}), object({ x: text }, 'x'), ['body: x now required']],
    ['a field made optional', object({ x: text }, 'x'), object({ x: text }), ['200: x now optional']],
    ['null added', text, nullable, ['200: may now be null']],
    ['null removed', { type: ['string', 'null'] }, text, ['body: no longer takes null']],
    ['null spelt another way', { type: ['string', 'null'] }, nullable, []],
    ['a removed enum value', oneOf('a', 'b'), oneOf('a'), ['body: value b removed', '200: value b removed']],
    ['a renamed enum value', oneOf('ac'), oneOf('AC'), ['body: value ac removed', '200: value ac removed']],
    ['an enum made text', oneOf('a'), text, ['200: no longer limited to listed values']],
    ['a new enum value', oneOf('a'), oneOf('a', 'b'), []],
    ['text made an enum', text, oneOf('a'), ['body: now limited to listed values']],
    ['fractions', integer, { type: 'number' }, ['200: may now be number']],
    [
      'tighter limits',
      { ...text, maxLength: 9 },
      { ...text, minLength: 1, maxLength: 8 },
      ['body: maxLength lowered', 'body: minLength raised'],
    ],
    [
      'another format',
      { ...text, format: 'date' },
      { ...text, format: 'time' },
      ['body: format changed', '200: format changed'],
    ],
    [
      'other items',
      { type: 'array', items: text },
      { type: 'array', items: integer },
      ['body[]: no longer takes string', '200[]: may now be integer'],
    ],
    [
      'other map values',
      { type: 'object', additionalProperties: text },
      { type: 'object', additionalProperties: nullable },
      ['200.*: may now be null'],
    ],
    [
      'a reordered union',
      { oneOf: [tagged('a', text), tagged('b', integer)] },
      { oneOf: [tagged('b', integer), tagged('a', text)] },
      [],
    ],
    [
      'a removed union member',
      { oneOf: [tagged('a', text), tagged('b', text)] },
      tagged('a', text),
      ['body.kind: value b removed', '200.kind: value b removed'],
    ],
    [
      'a recursive schema',
      object({ next: self, x: text }),
      object({ next: self, x: nullable }),
      ['200.x: may now be null'],
    ],
  ])('%s', (_name, was, now, faults) => {
    const body = { content: { 'application/json': { schema: self } } };
    const using = (Thing: Schema): OpenApi =>
      document({ requestBody: body, responses: { 200: body } }, { Thing });
    expect(openApiBreaks(using(was), using(now))).toEqual(faults.map((fault) => `POST /a ${fault}`));
  });
});
