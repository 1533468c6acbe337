import { createTRPCClient, createWSClient, httpSubscriptionLink, wsLink } from '@trpc/client';
import { EventSource } from 'eventsource';
import { createClient as graphqlClient } from 'graphql-ws';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { createClient } from '../../../clients/typescript/src/index.js';
import { parseCursor } from '../../../src/features/changes/cursor.js';
import { resync } from '../../../src/platform/bus/index.js';
import { HEADER, household, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { scenario } from '../../support/scenarios.js';

// The clock stands still, so no recurring job brings these events.
const clock = new ManualClock('2026-03-10T12:00:00Z');
const STALE = '00000000-0000-0000-0000-000000000000_1_0';
let app: TestApp;
const { as, carOf, userId } = household(() => app);

beforeAll(async () => {
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0' } });
  await userId('admin');
});
afterAll(() => app.stop());

async function commuter(subject: string) {
  const [api, car] = [as(subject), await carOf(subject)];
  await app.ingest(scenario('commute', car.vin), as('admin'));
  const [drive] = await succeeds(api.get('/drives'));
  const note = (notes: string) => succeeds(api.patch(`/drives/${drive.id}`, { notes }));
  const charge = (value: number) =>
    app.ingest([{ vin: car.vin, field: 'Soc', value, ts: `2026-03-10T11:00:${value}Z` }], as('admin'));
  return { api, car, drive, note, charge, headers: { [HEADER]: subject } };
}

async function listen(path: string, headers: Record<string, string>) {
  const leaving = new AbortController();
  const leave = () => leaving.abort();
  onTestFinished(leave);
  const { body } = await fetch(`${app.url}/api/v1${path}`, { headers, signal: leaving.signal });
  const chunks = (body as ReadableStream).pipeThrough(new TextDecoderStream()).values();
  let text = '';
  async function until(pattern: RegExp): Promise<string> {
    while (!pattern.test(text)) {
      const { done, value } = await chunks.next();
      if (done) throw new Error(`The stream ended without ${pattern}: ${text}`);
      text += value;
    }
    return text;
  }
  return { until, leave };
}

const lastId = (text: string) => [...text.matchAll(/^id: (.+)$/gm)].at(-1)?.[1] as string;

function socketAs(headers: Record<string, string>) {
  return class extends WebSocket {
    constructor(url: string, protocols?: string) {
      super(url, protocols, { headers });
    }
  };
}

test('SSE gives the missed records, then the current values, then goes on live', async () => {
  const { note, charge, headers } = await commuter('sse');
  const first = await listen('/events?fields=Soc', headers);
  const start = await first.until(/id: .+\n\n/);
  expect(start).not.toContain('data:');
  first.leave();
  await note('Missed');
  await charge(41);
  await charge(42);

  const second = await listen('/events?fields=Soc&after=now', { ...headers, 'last-event-id': lastId(start) });
  const caughtUp = await second.until(/"value":42/);
  expect(caughtUp).toMatch(/id: .+\nevent: drive\ndata: .*"Missed"[\s\S]*event: signal/);
  expect(caughtUp).not.toMatch(/"value":41|"cursor"/);
  await note('Live');
  await second.until(/id: .+\nevent: drive\ndata: .*"Live"/);
});

test('a stream of signals catches up with the current values', async () => {
  const { car, charge, headers } = await commuter('signals');
  const path = `/events/signals?vehicle_id=${car.id}&fields=Soc`;
  const id = lastId(await (await listen(path, headers)).until(/id: .+\n\n/));
  await charge(43);
  const again = await listen(path, { ...headers, 'last-event-id': id });
  expect(await again.until(/"value":\d+,/)).toContain('"value":43');
});

test.each(['SSE', 'WebSocket'])('tRPC over %s wraps events only when asked, and resumes', async (kind) => {
  const { note, headers } = await commuter(`trpc-${kind}`);
  const url = `${app.url}/api/v1/trpc`;
  const socket = createWSClient({ url: url.replace('http', 'ws'), WebSocket: socketAs(headers) as never });
  onTestFinished(() => socket.close());
  const eventSourceOptions = {
    fetch: (to: string, init: RequestInit) =>
      fetch(to, { ...init, headers: { ...init.headers, ...headers } }),
  };
  const link =
    kind === 'SSE'
      ? httpSubscriptionLink({ url, EventSource, eventSourceOptions })
      : wsLink({ client: socket });
  const client = createTRPCClient({ links: [link] });
  async function follow(input: object) {
    const events: { id: string }[] = [];
    await new Promise((onStarted, onError) => {
      const onData = (event: { id: string }) => events.push(event);
      const stream = client.events.stream.subscribe({ fields: [], ...input }, { onStarted, onData, onError });
      onTestFinished(() => stream.unsubscribe());
    });
    return events;
  }

  const [plain, asked] = [await follow({}), await follow({ after: 'now' })];
  const event = { ...(await note('Dentist')), event: 'drive' };
  const wrapped = (data: object) => ({ id: expect.any(String), data });
  await expect.poll(() => plain).toEqual([event]);
  await expect.poll(() => asked).toEqual([wrapped({ event: 'position' }), wrapped(event)]);
  const resumed = await follow({ after: 'now', lastEventId: asked[0]?.id });
  await expect.poll(() => resumed).toEqual([wrapped(event)]);
});

test('GraphQL goes on from a cursor', async () => {
  const { api, drive, note, headers } = await commuter('graph');
  const { next } = await succeeds(api.get('/changes?after=now'));
  await note('Missed');
  const url = `${app.url.replace('http', 'ws')}/api/v1/graphql`;
  const client = graphqlClient({ url, webSocketImpl: socketAs(headers) });
  onTestFinished(() => client.dispose());
  const first = async (field: string) => {
    for await (const result of client.iterate({ query: `subscription { ${field} }` })) return result;
  };
  const cursor = expect.any(String);
  expect(await first(`events(after: "${next}") { ... on DriveEvent { cursor notes } }`)).toEqual({
    data: { events: { cursor, notes: 'Missed' } },
  });
  expect(await first(`changes(after: "${next}") { ... on DriveChanged { cursor id } }`)).toEqual({
    data: { changes: { cursor, id: drive.id } },
  });
});

test('the SDK resumes after a cut that came before any event', async () => {
  const { note, headers } = await commuter('sdk');
  let [cut, gate] = [new AbortController(), Promise.resolve()];
  const client = createClient({
    url: app.url,
    headers,
    async fetch(url, init) {
      await gate;
      cut = new AbortController();
      return fetch(url, { ...init, signal: AbortSignal.any([cut.signal, init?.signal as AbortSignal]) });
    },
  });
  const onCursor = vi.fn().mockImplementationOnce(() => {
    cut.abort();
    gate = note('Missed');
  });
  const events = client.events.stream({ fields: [] }, { onCursor });
  expect((await events.next()).value).toMatchObject({ event: 'drive', notes: 'Missed' });
  await events.return();
});

test('a stale cursor is a 410 before the stream begins', async () => {
  const client = createClient({ url: app.url, headers: { [HEADER]: 'admin' } });
  const expired = { status: 410, code: 'CURSOR_EXPIRED' };
  for (const path of ['/events', '/changes/stream']) {
    const { status, body } = await as('admin').get(`${path}?after=${STALE}`);
    expect({ status, code: body.code }).toEqual(expired);
  }
  await expect(client.events.stream({ after: STALE }).next()).rejects.toMatchObject(expired);
  await expect(client.changes.stream({ after: STALE }).next()).rejects.toMatchObject(expired);
});

test('the stream of changes gives a copy, removals, and a car that is shared and taken back', async () => {
  const { api, car, drive, note, headers } = await commuter('sharer');
  await userId('guest');
  const [own, guest] = [
    await listen('/changes/stream', headers),
    await listen('/changes/stream?after=now', { [HEADER]: 'guest' }),
  ];
  const change = (record: string) =>
    new RegExp(`"type":"drive","id":${drive.id},"vehicle_id":\\d+,"record":${record}`);
  await own.until(change('\\{'));
  await succeeds(api.post('/geofences', { name: 'Secret', latitude: 0, longitude: 0, radius: 100 }));
  await own.until(/Secret/);

  const share = await succeeds(api.post(`/vehicles/${car.id}/shares`, { subject: 'guest', level: 'viewer' }));
  await guest.until(change('\\{'));
  await note('Shared');
  await guest.until(/Shared/);
  await succeeds(api.delete(`/vehicles/${car.id}/shares/${share.id}`));
  await note('Private');
  expect(await guest.until(change('null'))).not.toMatch(/Secret|Private/);
  await succeeds(api.request('DELETE', `/data-repair/drive/${drive.id}`, { reason: 'Towed' }));
  await own.until(change('null'));
});

test('the stream of changes tells of the level that a new role leaves', async () => {
  const { headers } = await commuter('demoted');
  const { until } = await listen('/changes/stream?types=vehicle', headers);
  await until(/"level":"owner"/);
  await succeeds(as('admin').put(`/admin/users/${await userId('demoted')}`, { role: 'viewer' }));
  await until(/"level":"viewer"/);
});

test('subscribers that keep up share one read of each change', async () => {
  const { note, headers } = await commuter('crowd');
  const streams = await Promise.all(Array.from({ length: 10 }, () => listen('/events', headers)));
  await note('First');
  for (const { until } of streams) await until(/First/);
  const read = vi.spyOn(app.services.changes, 'read');
  onTestFinished(() => read.mockRestore());
  await note('Second');
  for (const { until } of streams) await until(/Second/);
  expect(read).not.toHaveBeenCalled();
});

test('a restore ends a stream that named a cursor, and no other', async () => {
  const { note, headers } = await commuter('restorer');
  const [plain, named] = [await listen('/events', headers), await listen('/events?after=now', headers)];
  await app.services.db.query('delete from change_scopes');
  app.services.bus.publish(resync);
  await named.until(/event: error\ndata: .*CURSOR_EXPIRED/);
  await plain.until(/id: [\s\S]+id: /);
  await note('After');
  expect(await plain.until(/After/)).not.toContain('event: error');
});

test('a follower that is not read is handed nothing, and misses nothing however far it falls behind', async () => {
  const { changes, db } = app.services;
  const [car, count] = [await carOf('stalled'), 4500];
  const caller = { userId: await userId('stalled'), role: 'user', vehicleIds: new Set([car.id]) };
  const onNews = vi.fn();
  const follower = await changes.follow(caller, { after: 'now', types: ['drive'] }, onNews);
  onTestFinished(() => follower.close());
  async function drain(): Promise<unknown[]> {
    const ids = [];
    for await (const { change } of follower.drain()) ids.push(change?.id);
    return ids;
  }
  await drain();
  await db.query(
    `insert into pending_changes (type, record_id, vehicle_id, owner_id, gone)
     select 'drive', 1000000 + n, $1, 0, true from generate_series(1, $2::int) n`,
    [car.id, count],
  );
  await changes.publish();
  await expect.poll(() => changes.tail.after(parseCursor(follower.cursor).position)).toBeUndefined();
  expect(onNews).toHaveBeenCalledOnce();
  expect(await drain()).toEqual(Array.from({ length: count }, (_, n) => 1_000_001 + n));
});

test('an alert reaches its owner when it is raised, and not again when it is read', async () => {
  const { api, car, note, headers } = await commuter('alerted');
  const rule = { name: 'Low', vehicle_id: car.id, type: 'battery_low', threshold: 20 };
  await succeeds(api.post('/alerts/rules', rule));
  const { until } = await listen('/events?fields=None', headers);
  await app.ingest(
    [{ vin: car.vin, field: 'BatteryLevel', value: 9, ts: '2026-03-10T12:00:00Z' }],
    as('admin'),
  );
  await until(/id: .+\nevent: alert/);
  await succeeds(api.post('/alerts/read-all'));
  await note('Later');
  expect((await until(/Later/)).match(/event: alert/g)).toHaveLength(1);
});
