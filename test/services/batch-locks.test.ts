import { expect, onTestFinished, test } from 'vitest';
import { SECOND } from '../../src/domain/time.js';
import { startApp } from '../support/app.js';

test('a batch gives way to a request that locks the same vehicles in another order', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const { clock, db, intake, scheduler, worker } = app.services;
  await scheduler.stop();
  const ts = clock.now() - SECOND;
  await intake.append(
    [1, 2].map((car) => ({ vin: `5YJ3E1EA7KF00000${car}`, field: 'Gear', value: 'D', ts })),
    'poll',
  );
  const states = async () =>
    (await db.query('select state from vehicles order by id')).map((row) => row.state);

  let drained: Promise<void> | undefined;
  await db.transaction(async (request) => {
    await request.query("update vehicles set synced_name = 'B' where id = 2");
    drained = worker.drain();
    await expect.poll(async () => (await states())[0], { timeout: 15_000 }).toBe('driving');
    await request.query("update vehicles set synced_name = 'A' where id = 1");
  });
  await drained;
  expect(await states()).toEqual(['driving', 'driving']);
});
