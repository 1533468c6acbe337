import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PROCEDURE_TYPES } from '../../clients/typescript/src/generated/paths.js';
import { createClient, VehiclesDocument } from '../../clients/typescript/src/index.js';
import { root } from '../../scripts/project.js';
import { startDemo } from '../../src/cli/demo.js';
import { systemClock } from '../../src/platform/clock.js';
import { launch } from '../support/process.js';

describe('against the demo', () => {
  let url: string;
  let stop: (() => Promise<void>) | undefined;

  beforeAll(async () => {
    const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-sdk-demo-'));
    const app = await startDemo({
      environment: { DATA_DIR, PORT: '0', MQTT_PORT: '0' },
      historyDays: 4,
      clock: systemClock,
      log: pino({ enabled: false }),
    });
    url = app.url;
    stop = () => app.stop().then(() => rm(DATA_DIR, { recursive: true, force: true }));
  });
  afterAll(() => stop?.());

  async function run(command: string, ...args: string[]) {
    const env = { PATH: process.env.PATH, VOLTRAIL_URL: url, TSX_TSCONFIG_PATH: 'examples/tsconfig.json' };
    const { code, stdout, stderr } = await launch(command, args, { cwd: root, env }).exited;
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  const runExample = (name: string) => run(process.execPath, '--import', 'tsx', `examples/${name}`);

  test('the examples type-check', () =>
    run(process.execPath, 'node_modules/typescript/bin/tsc', '-p', 'examples'));

  test('the SDK example', async () => {
    const printed = await runExample('sdk.ts');
    expect(printed).toMatch(/^\w+: [1-9][\d.]+ km$/m);
    expect(printed).toMatch(/^flash_lights: /m);
    expect(printed.match(/^signal \w+ = /gm)).toHaveLength(3);
  });

  test('the GraphQL subscriber example', async () => {
    expect((await runExample('graphql-subscriber.ts')).match(/^signal \w+ = /gm)).toHaveLength(3);
  });

  test.skipIf(process.platform === 'win32')('the curl example', async () => {
    const lines = (await run('sh', 'examples/curl.sh')).trim().split('\n');
    const [rest, trpc, graphql] = lines.map((line) => JSON.parse(line));
    expect(rest).toHaveLength(3);
    expect(trpc.result.data).toHaveLength(1);
    expect(graphql.data.vehicles).toContainEqual({ displayName: 'Comet' });
  });

  test.each(['', '/', '/api/v1', '/api/v1/'])(
    'pages through a list from a URL ending in "%s"',
    async (end) => {
      const pages = [];
      for await (const page of createClient({ url: url + end }).pages('vehicles.list', { limit: 2 }))
        pages.push(page);
      expect(pages.map((page) => page.length)).toEqual([2, 1]);
      expect(new Set(pages.flat().map(({ id }) => id)).size).toBe(3);
    },
  );

  test('runs a typed GraphQL document', async () => {
    expect((await createClient({ url }).graphql(VehiclesDocument, { limit: 2 })).vehicles).toHaveLength(2);
  });

  test('errors carry the stable code on every kind of call', async () => {
    const client = createClient({ url });
    const missing = { name: 'VoltrailError', code: 'vehicle_not_found' };
    await expect(client.signals.live({ vehicle_id: 999 })).rejects.toMatchObject({ ...missing, status: 404 });
    await expect(client.events.signals({ vehicle_id: 999 }).next()).rejects.toMatchObject(missing);
    await expect(client.graphql('{ vehicle(vehicleId: 999) { id } }')).rejects.toMatchObject(missing);
    await expect(client.command(1, 'set_charge_limit', { percent: 500 })).rejects.toMatchObject({
      code: 'BAD_REQUEST',
      details: { fields: [{ field: 'params.percent' }] },
    });
  });
});

describe('over a failing link', () => {
  const url = 'http://localhost';
  const over = (fetch: typeof globalThis.fetch) => createClient({ url, fetch });
  const silent: typeof fetch = (_, init) =>
    new Promise((_resolve, reject) =>
      init?.signal?.addEventListener('abort', () => reject(init.signal?.reason)),
    );

  test('tells a timeout, an abort, a dead link and a foreign reply apart', async () => {
    await expect(over(silent).vehicles.list({}, { timeoutMs: 1 })).rejects.toMatchObject({ code: 'TIMEOUT' });
    const controller = new AbortController();
    const aborted = over(silent).vehicles.list({}, { signal: controller.signal });
    controller.abort();
    await expect(aborted).rejects.toMatchObject({ code: 'ABORTED' });
    await expect(over(() => Promise.reject(new TypeError())).vehicles.list()).rejects.toMatchObject({
      code: 'NETWORK_ERROR',
    });
    await expect(over(async () => new Response('<html>')).vehicles.list()).rejects.toMatchObject({
      code: 'BAD_RESPONSE',
    });
  });

  test('a stream outlives silence and a cut, reads split characters, and ends on abort', async () => {
    const bytewise = (text: string) => async () => {
      const bytes = [...Buffer.from(`event: connected\ndata: {}\n\n${text}`)].map((byte) =>
        Uint8Array.of(byte),
      );
      return new Response(ReadableStream.from(bytes), { headers: { 'content-type': 'text/event-stream' } });
    };
    const replies = [
      silent,
      bytewise('data: {"value":"Zoë"}\n\ndata: {"val'),
      bytewise('data: {"value":2}\r\n\r\n'),
    ];
    const client = over((...request) => (replies.shift() ?? silent)(...request));
    const controller = new AbortController();
    const seen: unknown[] = [];
    const options = {
      signal: controller.signal,
      idleTimeoutMs: 20,
      onStatus: (status: string) => seen.push(status),
    };
    for await (const { value } of client.events.signals({}, options)) {
      seen.push(value);
      if (value === 2) controller.abort();
    }
    expect(seen).toEqual(['connecting', 'down', 'open', 'Zoë', 'down', 'open', 2]);
  });

  test('sends the key as a bearer token', async () => {
    const fetch: typeof globalThis.fetch = async (_, init) =>
      Response.json({ result: { data: new Headers(init?.headers).get('authorization') } });
    expect(await createClient({ url, apiKey: 'key', fetch }).vehicles.list()).toBe('Bearer key');
  });

  test('has a method for each procedure, which asks for its own path', async () => {
    const asked: string[] = [];
    const client = over(async (address) => {
      asked.push(new URL(String(address)).pathname);
      return Response.json({ error: 'No', code: 'FORBIDDEN' }, { status: 403 });
    });
    for (const [path, type] of Object.entries(PROCEDURE_TYPES)) {
      const reply = path.split('.').reduce((branch, name) => branch[name], client)();
      await expect(type === 'subscription' ? reply.next() : reply).rejects.toMatchObject({ status: 403 });
    }
    expect(asked).toEqual(Object.keys(PROCEDURE_TYPES).map((path) => `/api/v1/trpc/${path}`));
  });

  test.each(['', 'localhost:8080', 'ftp://localhost'])('refuses the URL "%s"', (bad) => {
    expect(() => createClient({ url: bad })).toThrow(/http or https/);
  });
});
