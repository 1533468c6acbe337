import { expect, test } from 'vitest';
import { z } from 'zod';
import { printGraphqlSchema } from '../../../src/api/graphql/index.js';
import { Id, type Relation, router, TimeInput } from '../../../src/platform/procedure/index.js';
import { createFleet, define } from './fleet.js';

function query(output: z.ZodType, input: z.ZodRawShape = {}, meta = {}) {
  return define(meta)
    .input(z.object(input))
    .output(output)
    .query(() => null);
}

const print = (procedures: Record<string, ReturnType<typeof query>>) =>
  printGraphqlSchema(router(procedures));

const Place = z.object({ id: Id, radius_m: z.number().describe('From the centre') }).meta({ id: 'Place' });
const Shape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), radius_m: z.number() }),
  z.object({ kind: z.literal('box'), side_m: z.number() }).meta({ id: 'Box' }),
]);

test.each<[string, z.ZodType]>([
  ['Int!', z.int32()],
  ['Int!', z.int().min(0).max(100)],
  ['SafeInt!', z.int().min(0)],
  ['SafeInt!', z.uint32()],
  ['Float', z.number().nullable()],
  ['DateTime!', z.iso.datetime()],
  ['DateTime', TimeInput.describe('When').optional()],
  ['String!', z.enum(['a-b', 'c'])],
  ['String!', z.enum(['true', 'c'])],
  ['Boolean!', z.literal(true)],
  ['[[Float]!]', z.array(z.array(z.number().nullable())).nullable()],
  ['JSON', z.unknown()],
  ['JSON!', z.record(z.string(), z.number())],
  ['JSON!', z.looseObject({ a: z.string() })],
  ['JSON!', z.object({})],
  ['JSON!', z.tuple([z.number(), z.number()])],
  ['JSON!', z.union([z.string(), z.number()])],
  ['JSON', z.union([z.string(), z.null()])],
])('%s in both directions (%#)', (type, schema) => {
  const sdl = print({ a: query(schema, { in_value: schema }) }).replace(/""".*?"""|\s/gs, '');
  expect(sdl).toContain(`{a(inValue:${type}):${type}}`);
});

test('a named schema is one type however it is wrapped, and another as input', () => {
  const sdl = print({
    a: query(
      z.object({ near: Place.describe('Nearest').nullable(), all: z.array(Place.refine(() => true)) }),
    ),
    b: query(Place.optional(), { place: Place }),
  });
  expect(sdl).toContain('type A {\n  all: [Place!]!\n\n  """Nearest"""\n  near: Place\n}');
  expect(sdl).toContain('type Place {\n  id: Int!\n\n  """From the centre"""\n  radiusM: Float!\n}');
  expect(sdl).toContain('b(place: PlaceInput!): Place\n');
});

test('a discriminated union is a union in output and JSON in input', () => {
  const sdl = print({ area: query(Shape, { shape: Shape }) });
  expect(sdl).toContain('union Area = AreaCircle | Box');
  expect(sdl).toContain('area(shape: JSON!): Area!');
});

test('a schema may contain itself', () => {
  const Tree: z.ZodType = z.object({ children: z.array(z.lazy(() => Tree)) }).meta({ id: 'Tree' });
  expect(print({ a: query(Tree) })).toContain('type Tree {\n  children: [Tree!]!\n}');
});

test('enums keep their spelling, and a derived name gives way to an id', () => {
  const sdl = print({
    a: query(z.object({ state: z.enum(['asleep', 'ShiftP']) }).meta({ id: 'Car' })),
    b: query(z.object({ id: Id }).meta({ id: 'CarState' })),
  });
  expect(sdl).toContain('enum CarStateEnum {\n  ShiftP\n  asleep\n}');
  expect(sdl).toContain('type CarState {');
});

test('summaries and constant defaults carry over', () => {
  let counter = 0;
  const input = {
    mode: z.enum(['ac', 'dc']).default('dc'),
    serial: z.int32().default(() => counter++),
    size: z.string().transform(Number).default(3),
    tags: z.record(z.string(), z.string()).default({ a: 'b' }),
  };
  const sdl = print({
    a: query(z.string(), input, { summary: 'Short', description: 'Long.', graphql: 'named' }),
  });
  expect(sdl).toContain('Short\n  \n  Long.\n  """\n  named(');
  expect(sdl).toMatch(
    /mode: AMode = dc\s+serial: Int\s+size: String\s+"""Default: {"a":"b"}"""\s+tags: JSON\n/,
  );
});

test('a relation hides the arguments that it fills', () => {
  const vehicle = printGraphqlSchema(createFleet().api).match(/type Vehicle {.*?\n}/s)?.[0];
  expect(vehicle).toMatch(/drives\(.*limit: Int = 50.*\): \[Drive!\]\n/s);
  expect(vehicle).not.toContain('vehicleId');
});

test('the order of the procedures does not change the schema', () => {
  const shared = z.object({ id: Id });
  const [a, b] = [query(shared), query(shared)];
  expect(print({ b, a })).toBe(print({ a, b }));
});

test('names that clash are refused', () => {
  expect(() => print({ a: query(Place), b: query(z.object({ id: Id }).meta({ id: 'Place' })) })).toThrow(
    'Two different schemas claim the GraphQL type name Place.',
  );
  expect(() => print({ a: query(Id), b: query(Id, {}, { graphql: 'a' }) })).toThrow(
    'a and b both claim Query.a',
  );
  expect(() => print({ a: query(z.object({ a_b: Id, aB: Id })) })).toThrow('a_b and aB both claim A.aB');
});

test.each<[Relation, string]>([
  [{ on: 'Plaice', field: 'x', args: { place_id: 'id' } }, 'a type that no procedure returns'],
  [{ on: 'Place', field: 'x', args: { place_id: 'uuid' } }, 'reads uuid, which Place does not have'],
  [{ on: 'Place', field: 'x', args: { placeId: 'id' } }, 'fills placeId, which is not an input'],
  [{ on: 'Place', field: 'radiusM', args: { place_id: 'id' } }, 'both claim Place.radiusM'],
])('the relation %j is refused', (relation, message) => {
  expect(() => print({ a: query(Place, { place_id: Id }, { relations: [relation] }) })).toThrow(message);
});
