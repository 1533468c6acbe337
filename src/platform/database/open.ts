import { callbackify } from 'node:util';
import { MikroORM, UnderscoreNamingStrategy } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { type Config, withoutCredentials } from '../config/index.js';
import { Database } from './database.js';
import type { EmbeddedEngine } from './embedded.js';
import { describeServer, rollBack, SESSION_SETTINGS } from './session.sql.js';
import { StallWatch } from './stall-watch.sql.js';

interface DatabaseOptions {
  config: Config;
  log: Logger;
}

const CONNECT_TIMEOUT_MS = 10_000;
const OLDEST_SERVER = 150_000;

/** A `reference` is named like its column. */
class ColumnNames extends UnderscoreNamingStrategy {
  override joinKeyColumnName(property: string): string {
    return property;
  }
}

/** It connects at its first statement. The modules bring their entities when they are built. */
function createOrm(log: Logger, connection: object, pool: object): Promise<MikroORM> {
  const note = (message: unknown): void => log.debug(String(message));
  const knexLog = { warn: note, error: note, deprecate: note, debug: note };
  return MikroORM.init({
    entities: [],
    dbName: 'voltrail',
    connect: false,
    ensureDatabase: false,
    namingStrategy: ColumnNames,
    discovery: { warnWhenNoEntities: false },
    driverOptions: { connection, pool, compileSqlOnError: false, log: knexLog },
  });
}

/** For looking at the modules without running them. */
export async function noDatabase(log: Logger): Promise<Database> {
  const stream = (): never => {
    throw new Error('There is no database.');
  };
  return new Database(await createOrm(log, { stream }, { min: 0 }), true, async () => {});
}

async function openEmbedded({ log }: DatabaseOptions, engine: EmbeddedEngine): Promise<Database> {
  const pool = { min: 1, max: 1, afterCreate: rollBack };
  const orm = await createOrm(log, { stream: engine.createSocket, ssl: false }, pool);
  return new Database(orm, true, engine.close);
}

async function openServer({ config, log }: DatabaseOptions, url: string): Promise<Database> {
  const connection = {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    application_name: 'voltrail',
  };
  const stalls = new StallWatch(connection, log);
  const afterCreate = callbackify((client: Client) => stalls.adopt(client, SESSION_SETTINGS));
  const orm = await createOrm(log, connection, { min: 1, max: config.DATABASE_POOL_SIZE, afterCreate });
  const db = new Database(orm, false, async () => {});
  try {
    if ((await describeServer(db)).version < OLDEST_SERVER)
      throw new Error('PostgreSQL 15 or newer is needed');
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
