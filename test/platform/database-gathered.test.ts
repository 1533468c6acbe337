import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { gatheredRead, gatheredWrite } from '../../src/platform/database/index.js';
import { startApp, type TestApp } from '../support/app.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());
const db = () => app.services.db;

const COUNT = `select n, $3::text as label, $4::text[] as tags
  from generate_series($1::int, $2::int) n order by n desc limit $5::bigint`;

test('reads made together share one statement, and each gets what it would get alone', async () => {
  const asks = [
    [1, 4, `it's "$1"`, ['a,b', '{c}'], 3],
    [7, 4, 'nothing', [], 3],
    [3, 4, null, ['é'], 3],
    [3, 4, null, ['é'], 3],
  ];
  const alone = [];
  for (const params of asks) alone.push(await db().query(COUNT, params));
  expect(alone.map((rows) => rows.length)).toEqual([3, 0, 2, 2]);

  const sql = { query: vi.fn(db().query.bind(db())), em: db().em };
  expect(await Promise.all(asks.map((params) => gatheredRead(sql, COUNT, params)))).toEqual(alone);
  expect(sql.query).toHaveBeenCalledOnce();
});

test('equal reads are each answered', async () => {
  const read = () => gatheredRead(db(), 'select $1::int as n', [5]);
  expect(await Promise.all([read(), read()])).toEqual([[{ n: 5 }], [{ n: 5 }]]);
});

test('a transaction shares no statement with the database', async () => {
  const seen = [];
  const write = gatheredWrite(async (sql, asks) => seen.push([sql === db(), asks]));
  await db().transaction((tx) => Promise.all([write(tx, 1), write(db(), 2), write(tx, 3)]));
  expect(seen).toEqual([
    [false, [1, 3]],
    [true, [2]],
  ]);
});

test('each statement after a failure in a transaction reports that failure', async () => {
  let outcomes = [];
  await db().transaction(async (tx) => {
    outcomes = await Promise.allSettled([tx.query('select 1 / 0'), tx.query('select 1')]);
  });
  expect(outcomes.map(({ reason }) => reason.code)).toEqual(['22012', '22012']);
});
