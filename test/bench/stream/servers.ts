import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { spawnVoltrail } from '../../support/process.js';
import { freePort } from '../../support/servers.js';
import { caughtUp, query } from '../ingest/contenders.js';
import { CARS, vinOf } from '../ingest/fleet.js';
import { rolesOf } from '../roles.js';
import { embeddedInstall } from '../serving/stack.js';
import { filesIn, HOST } from './certificates.js';
import type { Roles } from './roles.js';

export interface Server {
  port: number;
  pid: number;
  /** The processes of its database, if that has any of its own. */
  databasePids(): Promise<number[]>;
  /** Resolves once it has done the work that it put off. */
  settle(): Promise<unknown>;
  /** Gives the number of streamed signals in the table, or null when it stores nothing. */
  stop(): Promise<number | null>;
}

const COLLECTING = ['--expose-gc', `--import=${new URL('./collect-garbage.js', import.meta.url)}`];
/** The signal by which each car becomes known, and which no frame holds. */
const GREETING = 'VehicleName';
const COUNT = `select count(*)::int as count from signals where field not in ('${GREETING}', 'Connectivity')`;

export const startRole = rolesOf<Roles>(new URL('./roles.ts', import.meta.url), COLLECTING);

export async function onlyAcknowledging(certificates: string): Promise<Server> {
  const child = await startRole('acknowledger', certificates);
  return {
    port: await child.call('port'),
    pid: child.pid,
    databasePids: async () => [],
    settle: async () => {},
    stop: () => child.stop().then(() => null),
  };
}

async function countEmbedded(folder: string): Promise<number> {
  const db = await PGlite.create(join(folder, 'db'));
  const { rows } = await db.query<{ count: number }>(COUNT).finally(() => db.close());
  return rows[0]?.count ?? 0;
}

/** The built program. Without a database's URL it runs on the embedded one. */
export async function voltrail(certificates: string, DATABASE_URL?: string): Promise<Server> {
  const [files, install, port] = [filesIn(certificates), embeddedInstall(), await freePort()];
  const server = await spawnVoltrail({
    ...install,
    ...(DATABASE_URL && { DATABASE_URL }),
    NODE_OPTIONS: COLLECTING.join(' '),
    FLEET_TELEMETRY_LISTEN: `127.0.0.1:${port}`,
    FLEET_TELEMETRY_HOST: HOST,
    FLEET_TELEMETRY_KEY_FILE: files.key,
    FLEET_TELEMETRY_CERT_FILE: files.cert,
    FLEET_TELEMETRY_CA_FILE: files.serverCa,
    FLEET_TELEMETRY_CLIENT_CA_FILE: files.carCa,
  });
  const ts = new Date().toISOString();
  const signals = Array.from({ length: CARS }, (_, car) => ({
    vin: vinOf(car),
    field: GREETING,
    value: 'Car',
    ts,
  }));
  const reply = await fetch(`${server.url}/api/v1/telemetry/ingest`, {
    method: 'POST',
    body: JSON.stringify({ signals }),
  });
  if (!reply.ok) throw new Error(`The cars were not made: ${await reply.text()}`);
  return {
    port,
    pid: server.pid,
    async databasePids() {
      if (!DATABASE_URL) return [];
      const rows = await query(
        DATABASE_URL,
        'select pid from pg_stat_activity where pid <> pg_backend_pid()',
      );
      return rows.map(({ pid }) => pid);
    },
    settle: () => caughtUp(server),
    async stop() {
      await server.stop();
      return DATABASE_URL
        ? (await query(DATABASE_URL, COUNT))[0].count
        : countEmbedded(`${install.DATA_DIR}`);
    },
  };
}
