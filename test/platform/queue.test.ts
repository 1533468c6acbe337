import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { HOUR, SECOND } from '../../src/domain/time.js';
import { Leases } from '../../src/platform/leases.sql.js';
import { type JobHandler, Queue } from '../../src/platform/queue.sql.js';
import { Scheduler } from '../../src/platform/scheduler.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';

const clock = new ManualClock('2026-03-02T08:00:00Z');
const stops: (() => Promise<unknown>)[] = [];
let app: TestApp;
beforeAll(async () => {
  app = await startApp({ clock });
  await app.services.scheduler.stop();
});
afterEach(async () => {
  await Promise.all(stops.splice(0).map((stop) => stop()));
  await app.services.db.query('delete from jobs');
});
afterAll(() => app.stop());

function startReplica(run: JobHandler['run'], concurrency = 4) {
  const leases = new Leases(app.services.db);
  const scheduler = new Scheduler({ ...app.services, leases });
  const queue = new Queue({ ...app.services, leases, scheduler });
  queue.start([{ kind: 'test', concurrency, run }]);
  const stop = () => Promise.all([scheduler.stop(), queue.stop()]);
  stops.push(stop);
  return { scheduler, stop, poll: () => queue.dispatch() };
}

const add = (...keys: number[]) => app.services.queue.add(app.services.db, 'test', keys);
const waiting = () => app.services.db.query('select key, due_at, failures from jobs order by id');
const aborted = (signal: AbortSignal) => clock.sleep(1000 * HOUR, signal);

it('runs a job when its transaction commits, and never one that was rolled back', async () => {
  const { db, queue } = app.services;
  const ran: number[] = [];
  startReplica(async (key) => void ran.push(key));
  const undone = db.transaction(async (tx) => {
    await queue.add(tx, 'test', [1]);
    throw new Error('undone');
  });
  await expect(undone).rejects.toThrow('undone');
  await db.transaction((tx) => queue.add(tx, 'test', [2, 2]));
  await expect.poll(waiting).toEqual([]);
  expect(ran).toEqual([2]);
});

it('gives a key to one replica at a time, and comes back for what was added meanwhile', async () => {
  const release = new AbortController();
  const ran: number[] = [];
  const run = async (key: number) => {
    ran.push(key);
    if (key === 1) await aborted(release.signal);
    return null;
  };
  const replicas = [startReplica(run), startReplica(run)];
  await add(1);
  await expect.poll(() => ran).toEqual([1]);
  await add(1, 2);
  await expect.poll(async () => (await waiting()).map(({ key }) => key)).toEqual([1, 1]);
  await Promise.all(replicas.map(({ poll }) => poll()));
  expect(ran).toEqual([1, 2]);
  release.abort();
  await expect.poll(waiting).toEqual([]);
  expect(ran).toEqual([1, 2, 1]);
});

it('takes keys in turn, no more at once than the handler allows', async () => {
  const ran: string[] = [];
  await add(1, 2);
  startReplica(async (key) => {
    ran.push(`${key}`);
    await waiting();
    ran.push('done');
    return ran.length < 4 ? clock.now() : null;
  }, 1);
  await expect.poll(waiting).toEqual([]);
  expect(ran.join(' ')).toBe('1 done 2 done 1 done');
});

it('comes back at the time that a run gives', async () => {
  let runs = 0;
  const later = clock.now() + HOUR;
  const { poll } = startReplica(async () => (++runs === 1 ? later : null));
  await add(1);
  await expect.poll(waiting).toEqual([{ key: 1, due_at: later, failures: 0 }]);
  clock.advance(HOUR);
  await expect.poll(() => poll().then(waiting)).toEqual([]);
  expect(runs).toBe(2);
});

it('tries a failing job again after longer and longer, and reports it', async () => {
  const { scheduler, poll } = startReplica(() => Promise.reject(new Error('broken')));
  await add(1);
  await expect.poll(waiting).toEqual([{ key: 1, due_at: clock.now() + SECOND, failures: 1 }]);
  clock.advance(SECOND);
  await expect
    .poll(() => poll().then(waiting))
    .toEqual([{ key: 1, due_at: clock.now() + 2 * SECOND, failures: 2 }]);
  await expect
    .poll(() => scheduler.statuses[0])
    .toMatchObject({ name: 'test', runs: 2, lastError: 'broken' });
});

it('leaves a job that a stop cut short to the next start', async () => {
  let began = false;
  const first = startReplica(async (_, signal) => {
    began = true;
    await aborted(signal);
    return null;
  });
  await add(1);
  await expect.poll(() => began).toBe(true);
  await first.stop();
  expect(await waiting()).toMatchObject([{ key: 1, failures: 0 }]);
  startReplica(async () => null);
  await expect.poll(waiting).toEqual([]);
});

it('tells a run that another replica has taken its lease', async () => {
  const { db } = app.services;
  let lost = false;
  startReplica(async (_, signal) => {
    await db.query("update leases set holder = 'other', expires_at = 'infinity' where name = 'test:9'");
    await aborted(signal);
    lost = true;
    return null;
  });
  await add(9);
  await expect.poll(() => lost).toBe(true);
  expect(await waiting()).toMatchObject([{ key: 9 }]);
});

it('writes nothing while nothing is due', async () => {
  const { db, queue } = app.services;
  await queue.add(db, 'test', [1], clock.now() + HOUR);
  const { poll } = startReplica(async () => null);
  const statements: string[] = [];
  const query = db.query.bind(db);
  const spy = vi.spyOn(db, 'query').mockImplementation((text, params) => {
    statements.push(text.split(' ')[0]);
    return query(text, params);
  });
  await poll();
  spy.mockRestore();
  expect([...new Set(statements)]).toEqual(['select']);
});
