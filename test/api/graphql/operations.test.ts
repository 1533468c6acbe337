import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery, printSchema } from 'graphql';
import { describe, expect, test } from 'vitest';
import { printGraphqlSchema } from '../../../src/api/graphql/index.js';
import { MEASURES } from './fleet.js';
import { startServer } from './server.js';

const repeat = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index)).join(' ');
const twins = (levels: number) => `{ vehicles { ${'twin { '.repeat(levels - 2)} id ${'}'.repeat(levels)}`;
const nested = (levels: number) => JSON.parse(`${'['.repeat(levels)}${']'.repeat(levels)}`);
const SAVE_CONFIG = 'mutation ($config: JSON) { save(config: $config) }';

describe.each(['http', 'websocket'] as const)('over %s', (transport) => {
  async function start() {
    const server = await startServer();
    return { ...server, ask: server.ask[transport] };
  }

  test('a relation over thirty parents makes one load', async () => {
    const { ask, loads } = await start();
    const { data } = await ask('{ vehicles { displayName drives(limit: 2) { distanceM } } }');
    expect(data?.vehicles).toHaveLength(30);
    expect(data?.vehicles).toContainEqual({
      displayName: 'Car 9',
      drives: [{ distanceM: 1 }, { distanceM: 2 }],
    });
    expect(loads.map((ids) => ids.length)).toEqual([30]);
  });

  test('a relation is null when its key is null, and fails alone', async () => {
    const { ask } = await start();
    const { data, errors } = await ask('{ vehiclesGet(id: 1) { locked twin { vin locked twin { vin } } } }');
    expect(data).toEqual({ vehiclesGet: { locked: true, twin: { vin: 'VIN2', locked: null, twin: null } } });
    expect(errors).toMatchObject([
      {
        message: 'The car is asleep.',
        path: ['vehiclesGet', 'twin', 'locked'],
        extensions: { code: 'TEST_ASLEEP', status: 409, details: { since_s: 5 } },
      },
    ]);
  });

  test('unions resolve, large integers pass and JSON keeps its keys', async () => {
    const { ask } = await start();
    const result = await ask(`{ drivesPage { total }
      steps { rawData allSteps { ... on StepsAllStepsWait { durationS } ... on StepsAllStepsLock { doorName } } } }`);
    expect(result).toEqual({
      data: {
        drivesPage: { total: 2 ** 40 },
        steps: { rawData: { snake_key: 1 }, allSteps: [{ durationS: 3 }, { doorName: 'rear' }] },
      },
    });
  });

  test('inputs get their own spelling back, except inside JSON, and lose only the nulls they refuse', async () => {
    const { ask, inputs } = await start();
    await ask(
      `mutation ($n: Int) {
        save(displayName: null, note: null, maxCount: null, stops: [{ radiusM: 5, placeName: null }],
          step: { kind: "wait", duration_s: 2 }, config: { keepMe: [{ as_is: $n }] })
        command(input: { vehicle_id: 1, extraKey: null })
      }`,
      { n: 4 },
    );
    expect(inputs).toStrictEqual([
      {
        note: null,
        max_count: 7,
        stops: [{ radius_m: 5 }],
        step: { kind: 'wait', duration_s: 2 },
        config: { keepMe: [{ as_is: 4 }] },
      },
      { vehicle_id: 1, extraKey: null },
    ]);
  });

  test('an unexpected error is logged once and not shown', async () => {
    const { ask, logged } = await start();
    const result = await ask('{ crash }');
    expect(result.errors?.[0]?.extensions).toEqual({ code: 'INTERNAL_ERROR', status: 500 });
    expect(JSON.stringify(result)).not.toContain('hunter2');
    expect(logged).toEqual([expect.stringContaining('hunter2')]);
  });

  test.each<[string, string, RegExp, Record<string, unknown>?]>([
    ['bad syntax', '{ vehicles {', /Syntax Error/],
    ['an unknown field', '{ nope }', /Cannot query field "nope"/],
    ['a variable of the wrong type', 'query ($id: Int!) { vehiclesLocked(id: $id) }', /\$id/, { id: 'x' }],
    ['a null for a required argument', 'query ($i: Int = 1) { vehiclesLocked(id: $i) }', /null/, { i: null }],
    ['a time that is no string', '{ drives(vehicleId: 1, from: 5) { id } }', /DateTime/],
    [
      'a value that the procedure refuses',
      '{ drives(vehicleId: 1, from: "noon") { id } }',
      /from: .*RFC 3339/,
    ],
    ['two operations and no name', 'query A { crash } query B { crash }', /operationName/],
    ['a fragment cycle', '{ ...A } fragment A on Query { ...A }', /within itself/],
    ['depth 11', twins(11), /depth limit of 10/],
    ['deep variables', SAVE_CONFIG, /nesting limit of 32/, { config: nested(32) }],
    ['a deep literal', `mutation { save(config: ${'['.repeat(50_000)}) }`, /nesting limit of 32/],
    ['a flood of fields', `{ ${'crash '.repeat(5000)} }`, /limit of 2000 tokens/],
    [
      'lists within lists',
      '{ vehicles { drives(limit: 1000) { vehicle { drives(limit: 1000) { id } } } } }',
      /cost limit of 250000/,
    ],
    [
      'limits in variables and their defaults',
      'query ($a: Int, $b: Int = 1000) { drives(vehicleId: 1, limit: $a) { vehicle { drives(limit: $b) { id } } } }',
      /cost limit/,
      { a: 1000 },
    ],
    [
      'a default limit on a wrapped list',
      '{ drivesPage(limit: null) { drives { vehicle { drives(limit: 500) { id } } } } }',
      /cost limit/,
    ],
    [
      'many aliases',
      `{ vehicles { ${repeat(30, (n) => `a${n}: drives(limit: 1000) { id }`)} } }`,
      /cost limit/,
    ],
    [
      'fragments that double',
      `{ __schema { ...F0 } } fragment F60 on __Schema { description }
       ${repeat(60, (n) => `fragment F${n} on __Schema { ...F${n + 1} ...F${n + 1} }`)}`,
      /cost limit/,
    ],
  ])('refuses %s', async (_, query, message, variables) => {
    const { ask, logged, loads } = await start();
    const { errors } = await ask(query, variables);
    expect(errors?.[0]?.message).toMatch(message);
    expect(errors?.[0]?.extensions).toMatchObject({ code: 'BAD_REQUEST', status: 400 });
    expect([logged, loads]).toEqual([[], []]);
  });

  test.each<[string, string, Record<string, unknown>?]>([
    ['every field of a relation', `{ vehicles { drives(limit: 5) { id ${MEASURES.join(' ')} } } }`],
    ['a full page', `{ drives(vehicleId: 1, limit: 1000) { vehicle { vin } ${MEASURES.join(' ')} } }`],
    ['depth 10', twins(10)],
    ['variables at the nesting limit', SAVE_CONFIG, { config: nested(31) }],
  ])('admits %s', async (_, query, variables) => {
    const { ask } = await start();
    expect(await ask(query, variables)).toEqual({ data: expect.any(Object) });
  });

  test('introspection gives the printed schema', async () => {
    const { ask, api } = await start();
    const { data } = await ask(getIntrospectionQuery({ inputValueDeprecation: true, specifiedByUrl: true }));
    expect(`${printSchema(buildClientSchema(data as unknown as IntrospectionQuery))}\n`).toBe(
      printGraphqlSchema(api),
    );
  });
});
