import { expect, onTestFinished, test } from 'vitest';
import { formatTimestamp, SECOND } from '../../src/domain/time.js';
import { startApp } from '../support/app.js';

test('the mirror follows single fields, and fills a hash that Redis lost', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const { bus, clock, intake, registry } = app.services;
  const vin = '5YJ3E1EA7KF000001';
  const ts = clock.now() - SECOND;
  const key = `live:${(await registry.resolve([vin])).get(vin)}`;
  const send = (field: string, value: number) =>
    intake.append([{ vin, field, value, ts: ts + value }], 'stream');
  const entry = (value: number) => JSON.stringify({ value, ts: formatTimestamp(ts + value) });
  const hash = () => expect.poll(() => bus.redis?.hgetall(key), { timeout: 15_000 });

  await Promise.all([send('A', 1), send('B', 2)]);
  await hash().toEqual({ A: entry(1), B: entry(2) });
  await bus.redis?.del(key);
  await send('A', 3);
  await hash().toEqual({ A: entry(3), B: entry(2) });
});

test('the mirror reaches every car of a fleet that takes several writes', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const { bus, clock, intake } = app.services;
  const ts = clock.now() - SECOND;
  const ids = Array.from({ length: 120 }, (_, index) => index + 1);
  await intake.append(
    ids.map((id) => ({ vin: `5YJ3E1EA7KF000${100 + id}`, field: 'A', value: id, ts })),
    'stream',
  );
  const mirrored = () => Promise.all(ids.map((id) => bus.redis?.hget(`live:${id}`, 'A')));
  await expect
    .poll(mirrored, { timeout: 15_000 })
    .toEqual(ids.map((value) => JSON.stringify({ value, ts: formatTimestamp(ts) })));
});
