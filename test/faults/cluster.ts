import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { root } from '../../scripts/project.js';
import { listMigrations } from '../../src/platform/database/migrations.sql.js';
import { ANNOUNCE, launch, type Program, runVoltrail, whenReady } from '../support/process.js';
import { dataFolder, type Server, startMosquitto, startPostgres, startRedis } from '../support/servers.js';
import { type Proxy as Link, startProxy } from './proxy.js';
import { mountSmallDisk, type SmallDisk } from './small-disk.js';

/** By their names in `/readyz`. */
export type Part = 'database' | 'cache' | 'mqtt';

export interface Replica {
  url: string;
  program: Program;
  links: Record<Part, Link>;
}

export async function query<Row>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A copy of the built package, with one more migration. */
function release(migration: string): string {
  const folder = dataFolder('release');
  for (const entry of ['bin', 'dist', 'migrations', 'package.json'])
    cpSync(join(root, entry), join(folder, entry), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  const number = `${listMigrations().length + 1}`.padStart(4, '0');
  writeFileSync(join(folder, `migrations/${number}_next.sql`), migration);
  return folder;
}

/** PostgreSQL, Redis, Mosquitto, and replicas that reach each of them through a proxy of their own. */
export class Cluster {
  replicas: Replica[] = [];
  private readonly programs: Program[] = [];
  private readonly links: Link[] = [];
  private readonly folder = dataFolder('data');

  private constructor(
    readonly servers: Record<Part, Server>,
    readonly disk: SmallDisk | null,
  ) {}

  static async create(): Promise<Cluster> {
    const [database, cache, mqtt, disk] = await Promise.all([
      startPostgres(),
      startRedis(),
      startMosquitto(),
      mountSmallDisk(),
    ]);
    if (disk) {
      await query(database.url, `create tablespace small location '${disk.tables}'`);
      await query(database.url, 'alter role voltrail set default_tablespace = small');
    }
    return new Cluster({ database, cache, mqtt }, disk);
  }

  sql<Row>(text: string): Promise<Row[]> {
    return query(this.servers.database.url, text);
  }

  async addReplica(): Promise<void> {
    const links = {
      database: await startProxy(this.servers.database.url),
      cache: await startProxy(this.servers.cache.url),
      mqtt: await startProxy(this.servers.mqtt.url),
    };
    this.links.push(...Object.values(links));
    const program = this.launch(root, links);
    this.replicas.push({ url: (await whenReady(program)).url, program, links });
  }

  async kill(replica: Replica): Promise<void> {
    this.replicas = this.replicas.filter((other) => other !== replica);
    await replica.program.kill();
  }

  /** Starts a replica of a next release, which brings this migration. */
  upgradeWith(migration: string): Program {
    return this.launch(release(migration), this.servers);
  }

  command(...args: string[]) {
    return runVoltrail(this.settings(this.servers), args);
  }

  logs(): string {
    const tail = (text: string) =>
      text
        .split('\n')
        .slice(-25)
        .map((line) => line.replace(/,"stack".*/, ''))
        .join('\n');
    return this.programs.map((program) => `--- process ${program.pid}\n${tail(program.output())}`).join('\n');
  }

  async stop(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.kill()));
    for (const link of this.links) link.close();
    await Promise.all(Object.values(this.servers).map((server) => server.stop()));
    await this.disk?.unmount();
  }

  private settings({ database, cache, mqtt }: Record<Part, { url: string }>) {
    const urls = { DATABASE_URL: database.url, REDIS_URL: cache.url, MQTT_URL: mqtt.url };
    return {
      ...urls,
      ...ANNOUNCE,
      DATA_DIR: this.folder,
      PORT: '0',
      POLL_ENABLED: 'true',
      RATE_LIMIT_PER_MIN: '0',
    };
  }

  private launch(installed: string, parts: Record<Part, { url: string }>): Program {
    const options = { cwd: this.folder, env: { PATH: process.env.PATH, ...this.settings(parts) } };
    const program = launch(process.execPath, [join(installed, 'bin/voltrail.js')], options);
    this.programs.push(program);
    return program;
  }
}
