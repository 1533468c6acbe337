import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { DAY, formatTimestamp, HOUR, MINUTE, toMicros } from '../../src/domain/time.js';
import { DigestEntity } from '../../src/features/notify/index.js';
import { defineTopic } from '../../src/platform/bus/index.js';
import { onSchedule, type Schedule, type Scheduled } from '../../src/platform/schedules.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';

const changed = defineTopic('testZoneChanged');
let app: TestApp;
let clock: ManualClock;
let zone: string;
let ran: string[];

beforeAll(async () => {
  app = await startApp();
  // The digests' table stands for any, so its own job must rest.
  await app.services.scheduler.stop();
});
beforeEach(async () => {
  [clock, zone, ran] = [new ManualClock('2026-03-02T06:00:00Z'), 'UTC', []];
  await app.services.db.query('delete from schedules');
});
afterAll(() => app.stop());

type Prepare = Schedule<Scheduled>['prepare'];
const note: Prepare = async (row, due) => async () => ran.push(`${row.name} ${formatTimestamp(due)}`);

function replica(prepare = note) {
  const schedule = { name: 'test', every: MINUTE, entity: DigestEntity, prepare };
  const job = onSchedule({ ...app.services, clock }, { changed, timezoneOf: async () => zone }, schedule);
  return () => job.run(new AbortController().signal);
}

const add = (name: string, enabled = true) =>
  app.services.db.insert(DigestEntity, {
    owner_id: 1,
    name,
    cron: '0 8 * * *',
    timezone: 'UTC',
    next_run_at: enabled ? '2026-03-02T08:00:00Z' : null,
    created_at: '2026-03-01T00:00:00Z',
  });
const nextRuns = async () =>
  (await app.services.db.query('select next_run_at from schedules order by id')).map(
    (row) => row.next_run_at,
  );

it('runs a row when it is due, and never one that rests', async () => {
  await add('daily');
  await add('off', false);
  const run = replica();
  clock.advance(2 * HOUR - 1);
  await run();
  expect(ran).toEqual([]);
  clock.advance(1);
  await run();
  await run();
  expect(ran).toEqual(['daily 2026-03-02T08:00:00.000Z']);
  expect(await nextRuns()).toEqual(['2026-03-03T08:00:00.000Z', null]);
});

it('makes one run when two replicas have both found it due', async () => {
  await add('daily');
  clock.advance(2 * HOUR);
  const both = new AbortController();
  let arrived = 0;
  const prepare: Prepare = async (row, due) => {
    if (++arrived === 2) both.abort();
    await clock.sleep(DAY, both.signal);
    return note(row, due);
  };
  await Promise.all([replica(prepare)(), replica(prepare)()]);
  expect(ran).toHaveLength(1);
});

it('makes one run of those that downtime missed', async () => {
  await add('daily');
  clock.advance(3 * DAY);
  const run = replica();
  await run();
  await run();
  expect(ran).toEqual(['daily 2026-03-02T08:00:00.000Z']);
  expect(await nextRuns()).toEqual(['2026-03-05T08:00:00.000Z']);
});

it('follows a changed zone at once when told, and otherwise within ten minutes', async () => {
  await add('daily');
  const run = replica();
  await run();
  zone = 'Europe/Oslo';
  app.services.bus.publish(changed);
  await run();
  expect(await nextRuns()).toEqual(['2026-03-02T07:00:00.000Z']);
  zone = 'America/New_York';
  clock.advance(10 * MINUTE);
  await run();
  expect(await nextRuns()).toEqual(['2026-03-02T13:00:00.000Z']);
  expect(ran).toEqual([]);
});

it('runs the rows after one that fails, which stays due with its writes undone', async () => {
  const { id } = await add('broken');
  await add('sound');
  clock.advance(2 * HOUR);
  const fail = () => Promise.reject(new Error('no room'));
  const run = replica(async (row, due) => (row.id === id ? fail : note(row, due)));
  await expect(run()).rejects.toThrow(`schedule ${id}: no room`);
  expect(ran).toEqual(['sound 2026-03-02T08:00:00.000Z']);
  expect((await nextRuns()).map(toMicros)).toEqual([clock.now(), clock.now() + DAY]);
});

it('leaves a run due while it cannot be prepared', async () => {
  await add('daily');
  clock.advance(2 * HOUR);
  await replica(async () => null)();
  await replica()();
  expect(ran).toEqual(['daily 2026-03-02T08:00:00.000Z']);
});
