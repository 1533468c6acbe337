import { execFileSync, type SpawnOptions } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { atExit, launch, type Program } from './process.js';

export interface Server {
  url: string;
  stop(): Promise<void>;
  stopBy(signal: NodeJS.Signals): Promise<void>;
  /** Starts it again, with the same port and data. */
  start(): Promise<void>;
}

const POSTGRES_VERSIONS = '/usr/lib/postgresql';

export function findProgram(name: string, debianPackage: string): string {
  const versions = existsSync(POSTGRES_VERSIONS) ? readdirSync(POSTGRES_VERSIONS) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    ...versions
      .sort((a, b) => Number(b) - Number(a))
      .map((version) => join(POSTGRES_VERSIONS, version, 'bin')),
  ];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!found) throw new Error(`These tests need ${name}. On Debian: apt-get install ${debianPackage}`);
  return found;
}

/** A free port below those that the system hands out, so that nothing takes it while its server is down. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue;
      throw error;
    }
    await once(probe.close(), 'close');
    return port;
  }
}

/** Kept until the process exits, because a stopped server may be started again. */
export function dataFolder(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), `voltrail-${name}-`));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

async function supervise(url: string, run: () => Program, ready: RegExp): Promise<Server> {
  let program: Program | undefined;
  const server = {
    url,
    async start() {
      program ??= run();
      await program.line(ready);
    },
    // All shut down cleanly on SIGINT. On SIGTERM PostgreSQL would wait for its clients to leave.
    stop: (): Promise<void> => server.stopBy('SIGINT'),
    async stopBy(signal: NodeJS.Signals): Promise<void> {
      await program?.stop(signal);
      program = undefined;
    },
  };
  await server.start();
  return server;
}

/** PostgreSQL refuses to run as root. */
export function unprivileged(folder: string): SpawnOptions {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  const [uid, gid] = [idOf('-u'), idOf('-g')];
  chownSync(folder, uid, gid);
  return { uid, gid };
}

export async function startPostgres(): Promise<Server> {
  const [initdb, postgres] = [findProgram('initdb', 'postgresql'), findProgram('postgres', 'postgresql')];
  const folder = dataFolder('postgres');
  const options = { cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' }, ...unprivileged(folder) };
  const setup = ['-D', folder, '--username=voltrail', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  const { code, stderr } = await launch(initdb, setup, options).exited;
  if (code !== 0) throw new Error(`initdb failed: ${stderr}`);

  const port = await freePort();
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-N', '300'];
  return supervise(
    `postgres://voltrail@127.0.0.1:${port}/postgres`,
    () => launch(postgres, args, options),
    /ready to accept connections/,
  );
}

export async function startRedis(): Promise<Server> {
  const redis = findProgram('redis-server', 'redis-server');
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', dataFolder('redis')];
  return supervise(`redis://127.0.0.1:${port}`, () => launch(redis, args), /Ready to accept connections/);
}

export async function startNtfy(): Promise<Server> {
  const ntfy = findProgram('ntfy', 'ntfy');
  const address = `127.0.0.1:${await freePort()}`;
  return supervise(
    `http://${address}`,
    () => launch(ntfy, ['serve', '--listen-http', address]),
    /Listening on/,
  );
}

/** Runs the configuration that we ship, moved to a free port and a temporary folder. */
export async function startMosquitto(extraSettings = ''): Promise<Server> {
  const mosquitto = findProgram('mosquitto', 'mosquitto');
  const folder = dataFolder('mosquitto');
  const port = await freePort();
  const settings = readFileSync(new URL('../../deploy/mosquitto.conf', import.meta.url), 'utf8')
    .replace(/^listener .*/m, `listener ${port} 127.0.0.1`)
    .replace(/^persistence_location .*/m, `persistence_location ${folder}/`);
  const file = join(folder, 'mosquitto.conf');
  writeFileSync(file, `${settings}${extraSettings}user ${userInfo().username}\n`);
  return supervise(`mqtt://127.0.0.1:${port}`, () => launch(mosquitto, ['-c', file]), /version \S+ running/);
}
