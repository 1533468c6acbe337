import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { forbidden } from '../../../src/domain/errors.js';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import type { Gate } from '../../../src/platform/procedure/index.js';
import type { ProcedureInfo } from '../../../src/platform/procedure/list.js';
import { assembleCast, type Cast, type Who } from './cast.js';
import { IDENTITY_ROUTES } from './exceptions.js';
import { type Input, inputFor } from './inputs.js';
import { ADMITTED, CALLERS, expectedCodes } from './table.js';
import { Client, codeIn, procedures } from './transports.js';

let cast: Cast;

beforeAll(async () => {
  cast = await assembleCast();
  // All rows first, so that every list has something to leak.
  for (const { rows } of [cast.car, cast.keysCar, cast.strangersCar]) {
    for (const { meta } of procedures) await rows.idsOf(meta.access.resources);
  }
  await cast.app.services.bus.publish(accessChanged);
});
afterAll(async () => {
  for (const client of Object.values(cast.clients)) client.close();
  await cast.app.stop();
});

/** The real gate decides, but no body runs: an admitted call fails with the code ADMITTED. */
function holdBodies(gate: Gate): () => void {
  const { pass } = gate;
  const admitted = Object.assign(forbidden(), { code: ADMITTED, status: 409 });
  gate.pass = (call) =>
    pass.call<Gate, Parameters<Gate['pass']>, Promise<never>>(gate, call, () => Promise.reject(admitted));
  return () => {
    gate.pass = pass;
  };
}

/** One input for each resource, so that no refusal hides a missing one, and last one with no optional id. */
async function inputsOn({ rows }: Cast['car'], procedure: ProcedureInfo): Promise<Input[]> {
  const ids = await rows.idsOf(procedure.meta.access.resources);
  const inputs = [...Object.keys(ids), undefined].map((param) => inputFor(procedure, ids, param));
  return [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()];
}

async function faultsOf(procedure: ProcedureInfo, input: Input, who: Who, everywhere: boolean) {
  const client = cast.clients[who];
  const expected = expectedCodes(procedure.meta, input, who);
  const replies: [string, string][] = everywhere
    ? await client.callEverywhere(procedure, input)
    : [['tRPC HTTP', await client.trpc(procedure.type, `${procedure.path}?`, input)]];
  // A public procedure need only be public at its own route: a socket, say, takes an identity to open.
  const restOnly = who === 'anonymous' && procedure.meta.access.who === 'anyone';
  return replies
    .filter(([via]) => !restOnly || via.startsWith('REST'))
    .filter(([, reply]) => !expected.includes(codeIn(reply)))
    .map(
      ([via, reply]) => `${who} on ${via} with ${JSON.stringify(input)}: expected ${expected}, got ${reply}`,
    );
}

// First, because the audit log shows callers the ids that they themselves sent in refused calls.
describe("no reply holds another's data", () => {
  const queries = procedures.filter(({ type }) => type === 'query');

  test.each(queries)('$path', async (procedure) => {
    const { car, keysCar, strangersCar, clients } = cast;
    const ofCar = [car.vin, String(car.id), car.vehicleMarker];
    const outsiders = [
      { client: clients.stranger, own: strangersCar, hidden: [...ofCar, keysCar.vin, car.userMarker] },
      {
        client: clients.narrowKey,
        own: keysCar,
        hidden: [...ofCar, strangersCar.vin, strangersCar.userMarker],
      },
    ];
    for (const { client, own, hidden } of outsiders) {
      const inputs = await inputsOn(own, procedure);
      const issues = inputs.map((input) => procedure.input?.safeParse(input).error?.message);
      const valid = inputs.filter((_, index) => !issues[index]);
      expect(valid, `Add a valid input to INPUT_OVERRIDES in exceptions.ts: ${issues[0]}`).not.toEqual([]);
      for (const input of valid) {
        const reply = await client.trpc('query', `${procedure.path}?`, input);
        expect(codeIn(reply), 'If a made-up row is the cause, see ROW_OVERRIDES').not.toBe('INTERNAL_ERROR');
        // Whole words, because the id's digits may occur within a measurement.
        const leaked = hidden.filter((text) => new RegExp(`(?<![\\d.])${text}(?!\\d)`).test(reply));
        expect(leaked, `${JSON.stringify(input)} gave ${reply.slice(0, 500)}`).toEqual([]);
      }
    }
  });

  test('although the owner sees it', async () => {
    const reply = await cast.clients.owner.trpc('query', 'vehicles.list?', {});
    expect(reply).toContain(cast.car.vin);
    expect(reply).toContain(String(cast.car.id));
  });
});

describe('every caller on every transport', () => {
  beforeAll(() => holdBodies(cast.app.services.gate));

  test.each(procedures)('$path', async (procedure) => {
    const calls = (await inputsOn(cast.car, procedure)).flatMap((input, index) =>
      CALLERS.map((who) => faultsOf(procedure, input, who, index === 0)),
    );
    expect((await Promise.all(calls)).flat()).toEqual([]);
  });
});

describe('with built-in sign-in', () => {
  beforeAll(async () => {
    for (const client of Object.values(cast.clients)) client.close();
    cast.clients = await cast.signIn();
    holdBodies(cast.app.services.gate);
  });

  // Only the way to an identity differs, so the callers take turns at going by every transport.
  test.each(procedures)('$path', async (procedure) => {
    const [input = {}] = await inputsOn(cast.car, procedure);
    const inTurn = CALLERS[procedures.indexOf(procedure) % CALLERS.length];
    const calls = CALLERS.map((who) =>
      faultsOf(procedure, input, who, who === 'anonymous' || who === inTurn),
    );
    expect((await Promise.all(calls)).flat()).toEqual([]);
  });
});

describe('in open mode', () => {
  let client: Client;

  beforeAll(async () => {
    await cast.app.restart({ AUTH_MODE: '', FORWARD_AUTH_HEADER: '' });
    client = new Client(cast.app.url, {});
    holdBodies(cast.app.services.gate);
    return () => client.close();
  });

  test.each(procedures)('$path', async (procedure) => {
    const { route, needsIdentity } = procedure.meta;
    const expected = needsIdentity || IDENTITY_ROUTES.test(route) ? 'AUTH_MODE_OPEN' : ADMITTED;
    const [input = {}] = await inputsOn(cast.car, procedure);
    const replies = await client.callEverywhere(procedure, input);
    expect(
      replies.filter(([, reply]) => codeIn(reply) !== expected),
      `Expected ${expected}`,
    ).toEqual([]);
  });
});
