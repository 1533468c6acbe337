import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PROCEDURE_TYPES } from '../../clients/typescript/src/generated/paths.js';
import { createClient, VehiclesDocument } from '../../clients/typescript/src/index.js';
import { startDemo } from '../../src/cli/demo.js';
import { systemClock } from '../../src/platform/clock.js';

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

  test("follows a history list's cursors, also from an offset", async () => {
    const asked: object[] = [];
    const client = createClient({
      url,
      fetch(address, init) {
        asked.push(JSON.parse(new URL(String(address)).searchParams.get('input') ?? ''));
        return fetch(address, init);
      },
    });
    const to = (await client.drives.list({ limit: 4 }))[3].started_at;
    const all = (await client.drives.list({ to, limit: 1000 })).map(({ id }) => id);
    const paged = [];
    for await (const page of client.pages('drives.list', { to, limit: 2, offset: 1 })) paged.push(...page);
    expect(paged.map(({ id }) => id)).toEqual(all.slice(1));
    expect(asked.at(-1)).toEqual({ to, limit: 2, after: expect.any(String) });
  });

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

  test.each([
    [true, 'handling=strict'],
    [undefined, null],
  ])('with strict %s it prefers %s', async (strict, preference) => {
    const fetch: typeof globalThis.fetch = async (_, init) =>
      Response.json({ result: { data: new Headers(init?.headers).get('prefer') } });
    expect(await createClient({ url, strict, fetch }).vehicles.list()).toBe(preference);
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

test.each(['procedures', 'commands', 'router'])(
  'no comment in %s.ts trails code, where editors miss it',
  async (name) => {
    const source = await readFile(
      new URL(`../../clients/typescript/src/generated/${name}.ts`, import.meta.url),
      'utf8',
    );
    expect(source).toMatch(/^ *\/\*\* /m);
    expect(source.match(/^.*\S +\/\*\* .*$/gm)).toBeNull();
  },
);
