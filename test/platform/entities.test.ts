import { afterAll, beforeAll, expect, it } from 'vitest';
import { ApiKeyEntity, GroupEntity } from '../../src/features/accounts/index.js';
import { startApp, type TestApp } from '../support/app.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const ALIASES = {
  int: 'integer',
  serial: 'integer',
  bigserial: 'bigint',
  timestamptz: 'timestamp with time zone',
  'int[]': 'integer[]',
};

/** An entity needs a key, though these tables have none. */
const KEYLESS = ['schema_migrations', 'hidden_zones'];
/** The first is in a module that comes before its target's, and the second would be its own. */
const UNDECLARED_REFERENCES = ['vehicles.owner_id', 'users.impersonated_id'];

it('has an entity for each table, with the columns that the migrations give it', async () => {
  const { db } = app.services;
  const stored = await db.query(
    `select relname as table, attname as column, format_type(atttypid, null) as type, not attnotnull as nullable,
       atthasdef or attidentity <> '' as defaulted,
       exists (select from pg_constraint where conrelid = attrelid and contype = 'p' and attnum = any(conkey)) as key,
       (select confrelid::regclass::text from pg_constraint
        where conrelid = attrelid and contype = 'f' and conkey = array[attnum]) as target
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition
       and attnum > 0 and not attisdropped`,
  );
  const migrated = stored.map(({ table, column, target, ...rest }) => {
    const name = `${table}.${column}`;
    return [name, { ...rest, target: UNDECLARED_REFERENCES.includes(name) ? null : target }];
  });
  const declared = Object.values(db.orm.getMetadata().getAll()).flatMap(({ tableName, props }) =>
    props
      .filter(({ persist, kind }) => persist !== false && kind !== '1:m')
      .map((property) => [
        `${tableName}.${property.fieldNames[0]}`,
        {
          type: ALIASES[property.columnTypes[0]] ?? property.columnTypes[0],
          nullable: property.nullable === true,
          defaulted: property.autoincrement === true || property.defaultRaw !== undefined,
          key: property.primary === true && !KEYLESS.includes(tableName),
          target: property.targetMeta?.tableName ?? null,
        },
      ]),
  );
  expect(migrated.length).toBeGreaterThan(500);
  expect(Object.fromEntries(declared)).toEqual(Object.fromEntries(migrated));
});

it('finds the sealed columns among the entities', () => {
  expect(app.services.offers.sealedColumns.map(({ table, column }) => `${table}.${column}`).sort()).toEqual([
    'alert_rules.command',
    'automations.actions',
    'channels.config',
    'chat_proposals.args',
    'chat_sessions.redacted',
    'command_queue.params',
    'price_feeds.token',
    'totp_enrolments.secret',
    'vendor_links.access_token',
    'vendor_links.refresh_token',
    'webhooks.previous_secret',
    'webhooks.secret',
    'webhooks.url',
  ]);
});

const key = { owner_id: 1, key_prefix: 'p', created_at: '2026-03-02T06:31:00.123456Z' };

it('keeps text as text, times to the microsecond, and what a change leaves out', async () => {
  const { db } = app.services;
  const scopes = ['NULL', ' a ', '', 'a,b', '{"}', '\\', '?', '\\?', "';--", '$1', 'x\ny'];
  const values = { ...key, name: scopes.join(), key_hash: 'h', scopes };
  const { id } = await db.insert(ApiKeyEntity, { ...values, vehicle_ids: undefined });
  const [changed] = await db.update(ApiKeyEntity, { id }, { name: undefined, vehicle_ids: [1, 2] });
  expect(changed).toMatchObject({ ...values, vehicle_ids: [1, 2], expires_at: null });
  expect(await db.query('select scopes from api_keys where id = $1', [id])).toEqual([{ scopes }]);
});

it('leaves the values of a refused statement out of its error', async () => {
  const { db } = app.services;
  const row = { owner_id: 1, name: 'hunter2', created_at: null };
  for (const write of [
    () => db.insert(GroupEntity, row),
    () => db.transaction((tx) => tx.em().insert(GroupEntity, row)),
    () => db.query('insert into vehicle_groups (owner_id, name) values (1, $1)', [row.name]),
  ]) {
    const error = await write().catch((thrown) => thrown);
    expect(error.code).toBe('23502');
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain('hunter2');
  }
});
