import { afterAll, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { AppError } from '../../../src/domain/errors.js';
import { DAY, formatTimestamp, SECOND } from '../../../src/domain/time.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
const VINS = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const busy = new AppError({ code: 'BUSY', status: 429, description: 'Busy.' }, 'Busy.');
const sent: string[] = [];
/** What happens while the named command is on its way, once. */
const answers = new Map<string, () => Promise<unknown>>();
let app: TestApp;
let cars: number[];

beforeAll(async () => {
  app = await startApp({ clock });
  const ts = formatTimestamp(clock.now());
  await app.ingest(VINS.map((vin) => ({ vin, field: 'BatteryLevel', value: 50, ts })));
  cars = await Promise.all(VINS.map(app.vehicleId));
  app.services.commands.send = async ({ command }) => {
    sent.push(command);
    const answer = answers.get(command);
    answers.delete(command);
    await answer?.();
  };
});
beforeEach(async () => {
  sent.length = 0;
  await app.services.db.query('delete from command_queue');
});
afterAll(() => app.stop());

const queue = (tx, vehicleId: number, command: string) =>
  app.services.commandQueue.queueCommand(tx, {
    ownerId: 1,
    vehicleId,
    command,
    origin: 'rule:1',
    at: clock.now(),
  });
const queueAll = (vehicleId: number, ...commands: string[]) =>
  app.services.db.transaction(async (tx) => {
    for (const command of commands) await queue(tx, vehicleId, command);
  });
const rows = () => app.services.db.query('select * from command_queue order by id');
const statuses = async () => (await rows()).map(({ status }) => status);

it('keeps each car to its order, and lets no car wait for another', async () => {
  const slow = new AbortController();
  answers.set('first', () => clock.sleep(DAY, slow.signal));
  await queueAll(cars[0], 'first', 'second');
  await expect.poll(() => sent).toEqual(['first']);
  await queueAll(cars[1], 'other');
  await expect.poll(statuses).toEqual(['sending', 'pending', 'succeeded']);
  slow.abort();
  await expect.poll(statuses).toEqual(['succeeded', 'succeeded', 'succeeded']);
  expect(sent).toEqual(['first', 'other', 'second']);
});

it('tries a command that was turned away again after ten seconds, before the next', async () => {
  answers.set('first', () => Promise.reject(busy));
  await queueAll(cars[0], 'first', 'second');
  const jobs = () => app.services.db.query("select due_at from jobs where kind = 'commands'");
  await expect.poll(jobs).toEqual([{ due_at: clock.now() + 10 * SECOND }]);
  expect(sent).toEqual(['first']);
  clock.advance(10 * SECOND);
  await vi.waitFor(async () => {
    await app.services.queue.dispatch();
    expect(await rows()).toMatchObject([{ attempts: 2, error: null, params: null }, { status: 'succeeded' }]);
  });
  expect(sent).toEqual(['first', 'first', 'second']);
});

it('never sends what an earlier holder of the job was sending', async () => {
  await app.services.db.transaction(async (tx) => {
    await queue(tx, cars[0], 'first');
    await tx.query("update command_queue set status = 'sending'");
    await queue(tx, cars[0], 'second');
  });
  await expect
    .poll(rows)
    .toMatchObject([
      { status: 'unknown', params: null, error: 'The server stopped while sending it.' },
      { status: 'succeeded' },
    ]);
  expect(sent).toEqual(['second']);
});

it('does not bring back a command that a new holder has given up on', async () => {
  answers.set('first', async () => {
    await app.services.commandQueue.sendDue(cars[0], new AbortController().signal);
    throw busy;
  });
  await queueAll(cars[0], 'first');
  await expect.poll(() => app.services.db.query('select from jobs')).toEqual([]);
  expect(await statuses()).toEqual(['unknown']);
  expect(sent).toEqual(['first']);
});
