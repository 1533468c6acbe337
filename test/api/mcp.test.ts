import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { bound, MAX_BYTES, MAX_ROWS } from '../../src/features/helix/tools/bounds.js';
import type { Context } from '../../src/platform/procedure/index.js';
import { startApp, type TestApp } from '../support/app.js';
import { newVin, scenario } from '../support/scenarios.js';
import { HEADER, household, refusal, succeeds } from './access/household.js';
import { inputFor } from './access/inputs.js';
import { Client as Caller, codeIn, procedures } from './access/transports.js';

let app: TestApp;
let vehicle_id: number;
let drive: { id: number };
const { as, userId } = household(() => app);
const clients: Client[] = [];
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const ACCEPT = { accept: 'application/json, text/event-stream' };

async function connect(headers: Record<string, string>) {
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${app.url}/api/v1/mcp`), { requestInit: { headers } }),
  );
  return {
    changing: async () =>
      (await client.listTools()).tools.filter(({ annotations }) => !annotations?.readOnlyHint),
    list: async () => (await client.listTools()).tools,
    async call(name: string, args: Record<string, unknown> = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args });
      const value = JSON.parse((content as [{ text: string }])[0].text);
      return isError ? `refused: ${value.code}` : value;
    },
  };
}

async function withKey(...scopes: string[]) {
  const { key } = await succeeds(as('alice').post('/api-keys', { name: scopes.join(), scopes }));
  return connect({ authorization: `Bearer ${key}` });
}

function contextOf(subject: string): Context {
  const headers = { [HEADER.toLowerCase()]: subject };
  return {
    ...app.services,
    request: { transport: 'rest', remoteAddress: '127.0.0.1', headers, rawHeaders: [HEADER, subject] },
  };
}

beforeAll(async () => {
  app = await startApp({
    env: {
      FORWARD_AUTH_HEADER: HEADER,
      AI_FEATURES: 'mcp',
      RATE_LIMIT_PER_MIN: '0',
      RATE_LIMIT_COMMANDS_PER_MIN: '0',
    },
  });
  await userId('admin');
  await userId('alice');
  const vin = newVin();
  await app.ingest(scenario('commute', vin), as('admin'));
  vehicle_id = await app.vehicleId(vin);
  await succeeds(as('admin').put(`/admin/vehicles/${vehicle_id}/owner`, { subject: 'alice' }));
  [drive] = await succeeds(as('alice').get('/drives'));
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await app.stop();
});

describe('the tool set', () => {
  test('is small, and holds no credentials, files, administration or AI', () => {
    const tools = app.services.tools.list();
    const chosen = procedures.filter(({ path }) => tools.some((tool) => tool.path === path));
    const unfit = chosen.filter(
      ({ meta }) => meta.credential || meta.transfer || meta.feature || meta.access.who === 'admin',
    );
    expect(unfit).toEqual([]);
    expect(JSON.stringify(tools).length).toBeLessThan(32_000);
  });

  test.each([
    ['rows', Array.from({ length: MAX_ROWS + 1 }, (_, id) => ({ id }))],
    ['bytes', Array.from({ length: 40 }, () => 'é'.repeat(900))],
    ['fields', Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`f${n}`, 'x'.repeat(99)]))],
  ])('cuts too many %s, and says so', (_, value) => {
    const { result, kept } = bound(value);
    expect(result).toMatchObject({ truncated: true, note: expect.stringContaining('Narrow') });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(MAX_BYTES);
    expect(Object.keys(kept ?? {}).length).toBeGreaterThan(5);
  });

  test('links to the records', async () => {
    const { links, truncated } = await app.services.tools.call(contextOf('alice'), 'drives_get', {
      drive_id: drive.id,
    });
    expect(truncated).toBe(false);
    expect(links.map(({ path }) => path)).toEqual([`/drives/${drive.id}`, `/vehicles/${vehicle_id}`]);
  });

  test('checks a command without sending it', async () => {
    const check = (subject: string, args: object) =>
      app.services.tools.check(contextOf(subject), 'commands_send', { vehicle_id, ...args });
    expect(await check('alice', { command: 'unlock', wake: null })).toEqual({
      args: { vehicle_id, command: 'unlock' },
    });
    await expect(check('bob', { command: 'unlock' })).rejects.toMatchObject({ status: 403 });
    await expect(check('alice', { command: 'fly' })).rejects.toMatchObject({ code: 'UNKNOWN_COMMAND' });
    await expect(check('alice', { command: 'set_charge_limit' })).rejects.toMatchObject({ status: 400 });
    expect(await succeeds(as('alice').get('/commands/history'))).toEqual([]);
  });
});

describe('the official client', () => {
  test('lists the tools, reads a drive, and can call every read', async () => {
    const mcp = await withKey('read');
    expect(await mcp.call('drives_get', { drive_id: drive.id })).toEqual(drive);
    const tools = await mcp.list();
    expect(tools.length).toBeGreaterThan(15);
    for (const { name, inputSchema } of tools) {
      const ids: Record<string, number> = { vehicle_id, drive_id: drive.id, session_id: 999 };
      const args = Object.fromEntries((inputSchema.required ?? []).map((field) => [field, ids[field]]));
      if (name !== 'charging_get') expect(await mcp.call(name, args), name).toBeTypeOf('object');
    }
    expect(await mcp.call('drives_list', { month: 3 })).toBe('refused: BAD_REQUEST');
    await expect(mcp.call('apiKeys_list')).rejects.toThrow('No tool has this name');
  });

  test('neither sees nor calls a change without the command scope', async () => {
    for (const mcp of [
      await withKey('read'),
      await withKey('read', 'write'),
      await connect({ [HEADER]: 'alice' }),
    ]) {
      expect(await mcp.changing()).toEqual([]);
      expect(await mcp.call('commands_send', { vehicle_id, command: 'unlock' })).toBe('refused: FORBIDDEN');
      expect(await mcp.call('logbook_update', { drive_id: drive.id, notes: 'x' })).toBe('refused: FORBIDDEN');
    }
    expect(await succeeds(as('alice').get('/commands/history'))).toEqual([]);
    expect(JSON.stringify(await succeeds(as('admin').get('/system/audit')))).toContain('commands.send');
  });

  test('gets the changes that its key allows, marked destructive', async () => {
    const mcp = await withKey('read', 'command');
    const annotations = { destructiveHint: true };
    expect(await mcp.changing()).toMatchObject([
      { name: 'commands_send', annotations },
      { name: 'linkedVehicles_wake', annotations },
    ]);
    const send = vi.spyOn(app.services.commands, 'send');
    await mcp.call('commands_send', { vehicle_id, command: 'lock' });
    expect(send).toHaveBeenCalledWith(expect.objectContaining({ vehicleId: vehicle_id, command: 'lock' }));
    const note = { drive_id: drive.id, notes: 'To work' };
    expect(await mcp.call('logbook_update', note)).toBe('refused: KEY_SCOPE_MISSING');
    expect(await (await withKey('write', 'command')).call('logbook_update', note)).toMatchObject({
      notes: 'To work',
    });
  });

  test("is refused a stranger's car", async () => {
    const mcp = await connect({ [HEADER]: 'bob' });
    expect(await mcp.call('drives_get', { drive_id: drive.id })).toBe('refused: FORBIDDEN');
    expect(await mcp.call('signals_live', { vehicle_id })).toBe('refused: FORBIDDEN');
    expect(await mcp.call('vehicles_list')).toEqual([]);
  });
});

test('the endpoint has the guards of the API', async () => {
  const post = (body: unknown, headers = {}) =>
    app.with({ [HEADER]: 'alice', ...ACCEPT, ...headers }).post('/mcp', body);
  expect((await post(PING)).body).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  expect((await app.with(ACCEPT).post('/mcp', PING)).status).toBe(401);
  expect(await refusal(post(PING, { origin: 'https://example.invalid' }))).toBe('403 ORIGIN_NOT_ALLOWED');
  expect(await refusal(post('x'.repeat(1_100_000)))).toBe('413 PAYLOAD_TOO_LARGE');
  for (const body of [[PING], { hello: 1 }, undefined]) expect((await post(body)).status).toBe(400);
  expect((await as('alice').get('/mcp')).status).toBe(405);

  await app.restart({ RATE_LIMIT_PER_MIN: '2' });
  const replies = await Promise.all([1, 2, 3, 4, 5].map(() => post(PING)));
  expect(replies.map(({ status }) => status)).toContain(429);
});

describe('with every feature off', () => {
  beforeAll(() => app.restart({ AI_FEATURES: '', RATE_LIMIT_PER_MIN: '0' }));

  test('MCP answers 404', async () => {
    expect(await refusal(as('alice').post('/mcp', PING))).toBe('404 NOT_FOUND');
  });

  test('each procedure of a feature answers 404 on every transport', async () => {
    const optional = procedures.filter(({ meta }) => meta.feature);
    expect(optional.map(({ meta }) => meta.route)).toContain('GET /ai/provider/health');
    const caller = new Caller(app.url, { [HEADER]: 'admin' });
    for (const procedure of optional) {
      for (const [via, reply] of await caller.callEverywhere(procedure, inputFor(procedure, {}))) {
        expect.soft(codeIn(reply), `${procedure.path} on ${via}`).toBe('NOT_FOUND');
        expect.soft(reply).toContain('AI_FEATURES');
      }
    }
    caller.close();
  });
});
