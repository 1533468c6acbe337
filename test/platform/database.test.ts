import { afterAll, beforeAll, expect, it } from 'vitest';
import { SECOND } from '../../src/domain/time.js';
import {
  listMigrations,
  migrate,
  readSchemaState,
  resetDirty,
  vacuumChangedTables,
} from '../../src/platform/database/index.js';
import { Leases } from '../../src/platform/leases.sql.js';
import { startApp, type TestApp } from '../support/app.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

it('rolls a transaction back whole, while others commit around it', async () => {
  const { db } = app.services;
  await db.query('create table notes (n int)');
  await Promise.allSettled(
    Array.from({ length: 20 }, (_, n) =>
      db.transaction(async (tx) => {
        await tx.query('insert into notes values ($1)', [n]);
        await tx.em().execute('insert into notes values (?)', [n]);
        if (n % 2) await tx.query('select 1 / 0');
      }),
    ),
  );
  expect(await db.query('select count(*), sum(n % 2) from notes')).toEqual([{ count: 20, sum: 0 }]);
});

it('gives a lease to one holder until it is released or expires', async () => {
  const [first, second] = [new Leases(app.services.db), new Leases(app.services.db)];
  expect(await first.acquire('work', 600 * SECOND)).toBe(true);
  expect(await second.acquire('work', 600 * SECOND)).toBe(false);
  expect(await first.acquire('work', -SECOND)).toBe(true);
  expect(await second.acquire('work', 600 * SECOND)).toBe(true);
  await second.release('work');
  expect(await first.acquire('work', SECOND)).toBe(true);
});

it('vacuums the tables that changed', async () => {
  const { db } = app.services;
  await db.query('create table churn as select generate_series(1, 1000) as n');
  const knownRows = async () => {
    await vacuumChangedTables(db);
    return db.query("select reltuples from pg_class where relname = 'churn'");
  };
  await expect.poll(knownRows, { timeout: 30_000 }).toEqual([{ reltuples: 1000 }]);
});

it('rolls a failed migration back and blocks later runs until the flag is reset', async () => {
  const { db } = app.services;
  const released = listMigrations();
  const version = released.length + 1;
  const plus = (sql: string) => [...released, { version, file: 'next.sql', sql: () => sql }];

  await expect(migrate(db, plus('create table half (n int); select 1 / 0'))).rejects.toThrow(
    /next.sql failed/,
  );
  expect(await readSchemaState(db)).toEqual({ version: version - 1, dirty: true });
  expect((await fetch(`${app.url}/readyz`)).status).toBe(503);
  await expect(migrate(db, plus('create table half (n int)'))).rejects.toThrow(/--reset-dirty/);

  await resetDirty(db);
  const runs = await Promise.all([1, 2].map(() => migrate(db, plus('create table half (n int)'))));
  expect(runs.flat()).toEqual(['next.sql']);
  await expect(migrate(db)).rejects.toThrow(/newer than this Voltrail/);
});
