import { afterAll, beforeAll, expect, test } from 'vitest';
import { SUBSCRIBERS } from '../api/access/subscribers.js';
import { type Reply, startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { cookieFrom, PASSWORD as password } from '../support/sign-in.js';

// The clock stands still, so no cache expires: a replica learns of a change through Redis or not at all.
const clock = new ManualClock('2026-03-02T12:00:00Z');
let first: TestApp;
let second: TestApp;
let admin: { cookie: string };

beforeAll(async () => {
  first = await startApp({ clock });
  second = await startApp({ clock, env: first.env });
});

afterAll(async () => {
  await second?.stop();
  await first?.stop();
});

const onBoth = (path: string, body: object) =>
  Promise.all([first, second].map((app) => app.post(path, body)));

function onlyWinner(replies: Reply[]) {
  const winners = replies.filter(({ status }) => status === 200);
  expect(winners).toHaveLength(1);
  return cookieFrom(winners[0]);
}

test('sign-in is turned on once, and closes both replicas', async () => {
  admin = onlyWinner(await onBoth('/auth/enable-sign-in', { subject: 'Ada', password }));
  for (const app of [first, second]) {
    await expect.poll(async () => (await app.get('/me')).status).toBe(401);
    expect((await app.with(admin).get('/me')).body).toMatchObject({ id: 1, role: 'admin' });
  }
});

test('an invitation works once, and a reset on one replica ends the device on the other', async () => {
  const { token } = (await first.with(admin).post('/admin/invitations', { subject: 'Bo' })).body;
  const device = onlyWinner(await onBoth('/auth/accept', { token, password }));
  const { id } = (await second.with(device).get('/me')).body;
  const until = await SUBSCRIBERS['tRPC WebSocket'](second.url, device);
  await first.with(admin).post(`/admin/users/${id}/reset`);
  await until(/MISSING_IDENTITY/);
  expect((await second.with(device).get('/me')).status).toBe(401);
});

test('the replicas share one limit on guesses', async () => {
  const burst = Array.from({ length: 6 }, () => onBoth('/auth/sign-in', { subject: 'Ada', password: 'x' }));
  const statuses = (await Promise.all(burst)).flat().map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await second.with(admin).get('/me')).status).toBe(200);
});
