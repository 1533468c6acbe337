import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { restoreInstall } from '../../../src/features/transfer/backups/restore.js';
import { inspectBackup, writeBackup } from '../../../src/platform/backup/index.js';
import { Secrets } from '../../../src/platform/secrets/index.js';
import { generateKey } from '../../../src/platform/secrets/key.js';
import { startApp, type TestApp } from '../../support/app.js';
import { craftBackup } from '../../support/backups.js';
import { newVin, scenario } from '../../support/scenarios.js';

let app: TestApp;
const vin = newVin();
const file = (name: string) => join(String(app.env.DATA_DIR), name);
const query = (text: string, params?: unknown[]) =>
  app.services.db.query<Record<string, unknown>>(text, params);
const save = (name: string) => writeBackup(app.services.db, file(name), { now: app.services.clock.now() });
const restore = (name: string, force = true) => restoreInstall(app.services, file(name), { force });
const drives = async () => (await query('select d::text from drives d order by id')).map(({ d }) => d);
const note = (value: string, second: number, car = vin) => ({
  vin: car,
  field: 'Note',
  value,
  ts: new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString(),
});

beforeAll(async () => {
  app = await startApp({ env: { ENCRYPTION_KEY: generateKey(), RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app.stop());

test('needs force over data, but not over an install that has only started', async () => {
  const { tables } = await save('fresh');
  const all = await query(
    "select relname as name from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition",
  );
  const saved = tables.map(({ name }) => name);
  expect(
    all
      .map(({ name }) => String(name))
      .filter((name) => !saved.includes(name))
      .sort(),
  ).toEqual(['backup_runs', 'leases', 'schema_migrations']);
  await restore('fresh', false);
  await app.ingest(scenario('commute', vin));
  await expect(restore('fresh', false)).rejects.toThrow(/already has data.*vehicles.*--force/);
});

test('an empty, cut-off or unloadable backup leaves all as it was', async () => {
  const before = await drives();
  expect(before).not.toEqual([]);
  await save('whole');
  await writeFile(file('empty'), '');
  await writeFile(file('cut'), (await readFile(file('whole'))).subarray(0, -100));
  const addresses = { name: 'addresses', columns: ['cell'], rows: 1 };
  await craftBackup(file('table'), { tables: [{ ...addresses, name: 'users; select 1' }] }, [['a']]);
  await craftBackup(file('column'), { tables: [{ ...addresses, columns: ['cell) --'] }] }, [['a']]);
  await craftBackup(
    file('orphan'),
    { tables: [addresses, { name: 'geofence_marks', columns: ['vehicle_id', 'digest'], rows: 1 }] },
    [['a'], ['7', 'x']],
  );
  const messages = {
    empty: 'is empty',
    cut: 'is cut off',
    table: 'has the table',
    column: 'has the column',
    orphan: 'foreign key',
  };
  for (const [name, message] of Object.entries(messages))
    await expect(restore(name)).rejects.toThrow(message);
  expect(await drives()).toEqual(before);
});

test('a backup during ingest is one moment, and the server forgets what came after it', async () => {
  const cars = [newVin(), newVin()];
  const send = (second: number) => app.ingest(cars.map((car) => note(`at ${second}`, second, car)));
  await send(0);
  const sending = (async () => {
    for (let second = 1; second <= 8; second++) await send(second);
  })();
  const info = await save('moment');
  await sending;
  await send(9);
  const late = newVin();
  await app.ingest([note('late', 0, late)]);
  expect(await inspectBackup(file('moment'))).toEqual(info);

  await restore('moment');
  const notes = await Promise.all(
    cars.map(async (car) => (await app.services.live.of(await app.vehicleId(car))).get('Note')?.value),
  );
  expect(notes[0]).toMatch(/^at [0-8]$/);
  expect(notes[1]).toBe(notes[0]);
  expect(await app.services.registry.idOf(late)).toBeUndefined();
  await app.ingest([note('the sequences go on', 0, late)]);
});

test("keeps values exact, calls off what was pending, and spares what is the target's own", async () => {
  const { secrets, installId } = app.services;
  const id = await app.vehicleId(vin);
  await query('insert into addresses values ($1, $2), ($3, $4)', [
    'odd',
    `"'\\N\t\r\n\u2028🚗`,
    'wide',
    'é'.repeat(1_500_000),
  ]);
  await query("insert into hidden_zones values ($1, 0.30000000000000004, '-0'), ($1, 'NaN', 5e-324)", [id]);
  await query(
    "insert into channels (id, owner_id, name, type, config) values (1, 1, 'ours', 'webhook', $1), (2, 1, 'theirs', 'webhook', $2)",
    [secrets.seal('{}'), new Secrets(generateKey()).seal('{}')],
  );
  await query(`insert into deliveries (owner_id, channel_id, event, severity, title, message, data, created_at, due_at)
    values (1, 1, 'test', 'info', '', '', '{}', now(), '2999-01-01');
    insert into command_queue (owner_id, vehicle_id, origin, command, attempts, triggered_at, due_at)
    values (1, ${id}, 'test', 'honk_horn', 1, now(), '2999-01-01');
    create table theirs as select 1 as kept; grant usage on schema reporting to public; grant select on reporting.drives to public;
    update install set id = 'source'`);
  const values = () =>
    query(`select md5(a::text) as value from addresses a union all select z::text from hidden_zones z
    union all select v::text from visit_counts v union all select d::text from drives d order by 1`);
  const before = await values();
  await save('full');
  await query('update install set id = $1', [installId]);
  await query(`delete from addresses; update theirs set kept = 2; update schema_migrations set dirty = true;
    insert into backup_runs (origin, status, storage_type, location, created_at) values ('quick', 'completed', 'local', 'here', now());
    create view mine as select id from reporting.drives`);
  await expect(restore('full')).rejects.toThrow('view mine depends on');
  await query('drop view mine');

  const { warnings } = await restore('full');
  expect(warnings).toEqual([expect.stringMatching(/1 in channels.config.*ENCRYPTION_KEY_PREVIOUS/)]);
  expect(await values()).toEqual(before);
  expect(
    await query(`select (select status from deliveries) as delivery, (select status from command_queue) as command,
    (select kept from theirs), (select id from install), (select location from backup_runs), (select dirty from schema_migrations),
    (select array_agg(name) from channels where config is not null) as readable,
    has_schema_privilege('public', 'reporting', 'usage') and has_table_privilege('public', 'reporting.drives', 'select') as granted`),
  ).toEqual([
    {
      delivery: 'cancelled',
      command: 'cancelled',
      kept: 2,
      id: installId,
      location: 'here',
      dirty: false,
      readable: ['ours'],
      granted: true,
    },
  ]);
});
