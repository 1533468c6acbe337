import { randomBytes } from 'node:crypto';
import { cpSync, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { fingerprint, root } from '../../scripts/project.js';
import { listMigrations } from '../../src/platform/database/migrations.sql.js';
import { runVoltrail } from './process.js';

export interface TestEnvironment {
  env: Record<string, string>;
  dispose(): Promise<void>;
}

const CACHE = join(root, 'node_modules/.cache/voltrail');

/** A migrated embedded database. Making one takes seconds, so it is kept until the migrations change. */
export async function databaseTemplate(): Promise<string> {
  const template = join(
    CACHE,
    `db-${fingerprint('migrations', 'node_modules/@electric-sql/pglite/package.json')}`,
  );
  if (existsSync(template)) return template;

  await mkdir(CACHE, { recursive: true });
  const DATA_DIR = await mkdtemp(join(CACHE, 'draft-'));
  try {
    const { code, stdout, stderr } = await runVoltrail({ DATA_DIR }, ['migrate']);
    if (code !== 0) throw new Error(`voltrail migrate failed:\n${stdout}${stderr}`);
    await rename(join(DATA_DIR, 'db'), template).catch((error) => {
      // Another worker may have finished first.
      if (!existsSync(template)) throw error;
    });
    return template;
  } finally {
    await rm(DATA_DIR, { recursive: true, force: true });
  }
}

async function administer(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

const MIGRATED = 'migrated';

const urlOf = (server: string, database: string) =>
  Object.assign(new URL(server), { pathname: database }).href;

/** Makes the database on the server that each test's own is copied from. */
export async function createServerTemplate(server: string): Promise<void> {
  await administer(server, `create database ${MIGRATED}`);
  const migrations = listMigrations().map(({ sql }) => sql());
  const state = `create table schema_migrations (version integer not null, dirty boolean not null);
    insert into schema_migrations values (${migrations.length}, false)`;
  await administer(urlOf(server, MIGRATED), [...migrations, state].join(';'));
}

/** A closed port for each, so a test that brings no stand-in cannot reach a real source of prices. */
export const NO_PRICE_SOURCES = Object.fromEntries(
  ['ENERGY_CHARTS', 'NORD_POOL', 'OCTOPUS', 'TIBBER', 'AMBER'].map((name) => [
    `${name}_API_URL`,
    'http://127.0.0.1:1',
  ]),
);

async function emptyInstall(name: string): Promise<TestEnvironment> {
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-data-'));
  return {
    env: {
      DATA_DIR,
      PORT: '0',
      MQTT_PORT: '0',
      FLEET_TELEMETRY_TOPIC_BASE: name,
      LOG_LEVEL: 'silent',
      // An order ends at this missing file, so a test that brings no authority cannot reach the real one.
      ACME_CA_FILE: join(DATA_DIR, 'no-authority.pem'),
      ...NO_PRICE_SOURCES,
    },
    dispose: () => rm(DATA_DIR, { recursive: true, force: true, maxRetries: 3 }),
  };
}

function uniqueName(): string {
  return `test_${randomBytes(6).toString('hex')}`;
}

/** A fresh install on the embedded parts, even when the suite runs on services. */
export async function createEmbeddedEnvironment(): Promise<TestEnvironment> {
  const template = await databaseTemplate();
  const install = await emptyInstall(uniqueName());
  // For these 1,500 files, `cp` takes four times the CPU time.
  cpSync(template, `${install.env.DATA_DIR}/db`, { recursive: true });
  return install;
}

/** The settings of a fresh install that shares no data with any other. */
export async function createEnvironment(): Promise<TestEnvironment> {
  const { TEST_DATABASE_URL: server, TEST_MQTT_URL: MQTT_URL, TEST_REDIS_URL: REDIS_URL } = process.env;
  if (!server || !MQTT_URL || !REDIS_URL) return createEmbeddedEnvironment();

  const name = uniqueName();
  await administer(server, `create database ${name} template ${MIGRATED}`);
  const install = await emptyInstall(name);
  const DATABASE_URL = urlOf(server, name);
  // The id keeps installs apart on the one Redis and the one broker.
  await administer(DATABASE_URL, `update install set id = '${name.slice(-8)}'`);
  return {
    env: { ...install.env, DATABASE_URL, MQTT_URL, REDIS_URL },
    async dispose() {
      await install.dispose();
      await administer(server, `drop database if exists ${name} with (force)`);
    },
  };
}
