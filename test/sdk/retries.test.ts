import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createClient } from '../../clients/typescript/src/index.js';

type Reply = () => Response | Promise<Response>;

const lost: Reply = () => Promise.reject(new TypeError('fetch failed'));
const refusal =
  (httpStatus: number, code: string, more = {}): Reply =>
  () =>
    Response.json({ error: { message: code, data: { code, httpStatus, ...more } } }, { status: httpStatus });
const proxy =
  (status: number, headers = {}): Reply =>
  () =>
    new Response('<html>', { status, headers });
const limited = refusal(429, 'RATE_LIMITED', { retry_after_s: 7 });

/** Gives the replies in turn and then succeeds. `sentAt` has the second of each request. */
function over(replies: Reply[], options: object = { retries: 2 }) {
  const start = Date.now();
  const sentAt: number[] = [];
  const fetch = async () => {
    const reply = replies[sentAt.push((Date.now() - start) / 1000) - 1];
    return reply ? reply() : Response.json({ result: { data: 'done' } });
  };
  return { client: createClient({ url: 'http://localhost', fetch, ...options }), sentAt };
}

async function outcomeOf(call: Promise<unknown>) {
  const outcome = call.catch((error) => error.code);
  await vi.runAllTimersAsync();
  return outcome;
}

beforeEach(
  () => void vi.useFakeTimers({ now: Date.UTC(2026, 0, 1), toFake: ['setTimeout', 'clearTimeout', 'Date'] }),
);
afterEach(() => void vi.useRealTimers());

test('nothing is retried unless asked for, and no more often than asked', async () => {
  expect(await outcomeOf(over([lost], {}).client.vehicles.list())).toBe('NETWORK_ERROR');
  expect(await outcomeOf(over([lost], {}).client.vehicles.list({}, { retries: 1 }))).toBe('done');
  expect(await outcomeOf(over([lost]).client.vehicles.list({}, { retries: 0 }))).toBe('NETWORK_ERROR');
  const { client, sentAt } = over([lost, proxy(502), lost]);
  expect(await outcomeOf(client.vehicles.list())).toBe('NETWORK_ERROR');
  expect(sentAt).toHaveLength(3);
});

test.each([
  ["tRPC's error", limited],
  ['a header', proxy(503, { 'retry-after': '7' })],
  ['a date', proxy(429, { 'retry-after': 'Thu, 01 Jan 2026 00:00:07 GMT' })],
  ["GraphQL's error", () => Response.json({ errors: [{ message: 'No', extensions: { retry_after_s: 7 } }] })],
])('waits as long as %s asks', async (_, reply) => {
  const { client, sentAt } = over([reply]);
  expect(await outcomeOf(client.graphql('{ vehicles { id } }'))).toBe('done');
  expect(sentAt).toEqual([0, 7]);
});

test('gives up on a wait that is too long, and on an error that will not pass', async () => {
  expect(await outcomeOf(over([limited]).client.vehicles.list({}, { maxRetryDelayMs: 6000 }))).toBe(
    'RATE_LIMITED',
  );
  expect(await outcomeOf(over([refusal(404, 'NOT_FOUND')]).client.vehicles.list())).toBe('NOT_FOUND');
});

test('an abort ends the wait', async () => {
  const { client, sentAt } = over([limited]);
  const controller = new AbortController();
  const outcome = client.vehicles.list({}, { signal: controller.signal }).catch((error) => error.code);
  await vi.advanceTimersByTimeAsync(1000);
  controller.abort();
  expect(await outcome).toBe('ABORTED');
  expect(sentAt).toEqual([0]);
});

test.each([
  [lost, 'NETWORK_ERROR', 'done'],
  [proxy(504), 'BAD_RESPONSE', 'done'],
  [refusal(503, 'DATABASE_UNAVAILABLE', { retry_after_s: 1 }), 'DATABASE_UNAVAILABLE', 'done'],
  [refusal(409, 'COMMAND_IN_PROGRESS', { retry_after_s: 2 }), 'COMMAND_IN_PROGRESS', 'done'],
  [refusal(502, 'COMMAND_OUTCOME_UNKNOWN'), 'COMMAND_OUTCOME_UNKNOWN', 'COMMAND_OUTCOME_UNKNOWN'],
  [limited, 'done', 'done'],
])('a command that may have run is repeated only with a key (%#)', async (reply, without, withKey) => {
  const send = (options: object) => outcomeOf(over([reply]).client.command(1, 'lock', {}, options));
  expect(await send({})).toBe(without);
  expect(await send({ idempotencyKey: 'k' })).toBe(withKey);
  expect(await send({ headers: { 'Idempotency-Key': 'k' } })).toBe(withKey);
});

test('a key that the server would ignore makes nothing repeatable', async () => {
  const options = { headers: { 'Idempotency-Key': 'k' } };
  expect(await outcomeOf(over([lost]).client.call('geofences.create', {}, options))).toBe('NETWORK_ERROR');
  expect(await outcomeOf(over([limited]).client.graphql('mutation { a b }', {}, options))).toBe(
    'RATE_LIMITED',
  );
});
