import { type EntitySchema, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { type Config, withoutCredentials } from '../config/index.js';
import { Database } from './database.js';
import type { EmbeddedEngine } from './embedded.js';
import { StallWatch } from './stall-watch.js';

export interface DatabaseOptions {
  config: Config;
  log: Logger;
  entities: EntitySchema[];
}

const CONNECT_TIMEOUT_MS = 10_000;
const OLDEST_SERVER = 150_000;
const SESSION_SETTINGS = [
  "set timezone = 'UTC'",
  "set datestyle = 'ISO'",
  // Compiling a query costs more than any of ours takes to run.
  'set jit = off',
  // A replica that is cut off in a transaction would keep its locks, and so stop the others' ingest.
  "set idle_in_transaction_session_timeout = '30s'",
].join('; ');

function onEachConnection(statement: string): object {
  return (client: Client, done: (error: Error | null, client: Client) => void): void => {
    client.query(statement, (error) => done(error, client));
  };
}

function createOrm({ entities, log }: DatabaseOptions, connection: object, pool: object): Promise<MikroORM> {
  const note = (message: unknown): void => log.debug(String(message));
  return MikroORM.init({
    entities,
    dbName: 'voltrail',
    connect: false,
    ensureDatabase: false,
    discovery: { warnWhenNoEntities: false },
    driverOptions: { connection, pool, log: { warn: note, error: note, deprecate: note, debug: note } },
  });
}

async function openEmbedded(options: DatabaseOptions, engine: EmbeddedEngine): Promise<Database> {
  // There is one backend, and an open transaction on it would outlive a reconnect.
  const pool = { min: 1, max: 1, afterCreate: onEachConnection('rollback') };
  const orm = await createOrm(options, { stream: engine.createSocket, ssl: false }, pool);
  return new Database(orm, true, engine.close);
}

async function openServer(options: DatabaseOptions, url: string): Promise<Database> {
  const connection = {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    application_name: 'voltrail',
  };
  const stalls = new StallWatch(connection, options.log);
  const afterCreate = (client: Client, done: (error: Error | null, client: Client) => void): void => {
    stalls.adopt(client, SESSION_SETTINGS).then(
      () => done(null, client),
      (error) => done(error, client),
    );
  };
  const orm = await createOrm(options, connection, {
    min: 1,
    max: options.config.DATABASE_POOL_SIZE,
    afterCreate,
  });
  const db = new Database(orm, false, async () => {});
  try {
    const [server] = await db.query<{ version: number }>(
      "select current_setting('server_version_num')::int as version",
    );
    if (!server || server.version < OLDEST_SERVER) throw new Error('PostgreSQL 15 or newer is needed');
    return db;
  } catch (error) {
    await db.close();
    throw new OperatorError(
      `Cannot use the database at ${withoutCredentials(url)} (${messageOf(error)}). Check DATABASE_URL.`,
    );
  }
}

/** `source` is a server's URL, or the embedded engine, which then closes with the database. */
export function openDatabase(source: string | EmbeddedEngine, options: DatabaseOptions): Promise<Database> {
  return typeof source === 'string' ? openServer(options, source) : openEmbedded(options, source);
}
