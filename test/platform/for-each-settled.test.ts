import { expect, test } from 'vitest';
import { forEachSettled, nameVehicle } from '../../src/platform/for-each-settled.js';

async function round(work: (id: number) => void, stopping?: AbortSignal) {
  const tried: number[] = [];
  const vehicles = [1, 2, 3, 4, 5, 6].map((id) => ({ id }));
  const fault = await forEachSettled(vehicles, { nameOf: nameVehicle, stopping }, async ({ id }) => {
    tried.push(id);
    work(id);
  }).catch((error: Error) => error.message);
  return { tried, fault };
}

test('goes on after failures, and names the first few', async () => {
  const result = await round((id) => {
    if (id !== 2) throw new Error('odd');
  });
  expect(result).toEqual({
    tried: [1, 2, 3, 4, 5, 6],
    fault: 'vehicle 1: odd; vehicle 3: odd; vehicle 4: odd; and 2 more',
  });
});

test('ends when the database is away, or at a stop', async () => {
  const away = await round(() => {
    throw Object.assign(new Error('away'), { code: 'ECONNREFUSED' });
  });
  expect(away).toEqual({ tried: [1], fault: 'away' });
  const stop = new AbortController();
  expect(await round(() => stop.abort(), stop.signal)).toEqual({ tried: [1], fault: undefined });
});
