import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, realpath, rm, rmdir, stat } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, messageOf, OperatorError } from '../domain/errors.js';

// The lock is a listening socket. Unlike a pid file it dies with its process, also in a container,
// and it gives other commands a way to reach the holder.

export interface FolderLock {
  /** Until this is called, whoever connects is turned away. */
  serve(handler: (socket: Socket) => void): void;
  release(): Promise<void>;
}

const LONGEST_SOCKET_PATH = 100;
const TAKEOVER_TIMEOUT_MS = 5_000;

async function socketPath(folder: string): Promise<string> {
  const real = await realpath(folder);
  const inside = join(real, 'lock.sock');
  const name = `voltrail-${createHash('sha256').update(real).digest('hex').slice(0, 24)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  return Buffer.byteLength(inside) <= LONGEST_SOCKET_PATH ? inside : join(tmpdir(), `${name}.sock`);
}

/** A connection to the process that holds the folder, or null when none does. */
export async function connectToHolder(folder: string): Promise<Socket | null> {
  try {
    const socket = connect(await socketPath(folder));
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED') return null;
    throw error;
  }
}

/** Keeps two starting processes from both replacing a dead holder's socket. */
async function oneAtATime<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const marker = join(folder, 'lock.taking');
  for (;;) {
    try {
      await mkdir(marker);
      break;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      const found = await stat(marker).catch(() => null);
      if (found && Date.now() - found.mtimeMs > TAKEOVER_TIMEOUT_MS)
        await rm(marker, { recursive: true, force: true });
      else await delay(20);
    }
  }
  try {
    return await work();
  } finally {
    await rmdir(marker);
  }
}

async function listenUnlessHeld(folder: string): Promise<Server | null> {
  const holder = await connectToHolder(folder);
  if (holder) {
    holder.destroy();
    return null;
  }
  const path = await socketPath(folder);
  if (process.platform !== 'win32') await rm(path, { force: true });
  const server = createServer().listen(path);
  await once(server, 'listening');
  return server.unref();
}

/** Creates the folder if need be and takes it for this process. Null when another process holds it. */
export async function lockFolder(folder: string): Promise<FolderLock | null> {
  let server: Server | null;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    server = await oneAtATime(folder, () => listenUnlessHeld(folder));
  } catch (error) {
    throw new OperatorError(`Cannot use ${folder} (${messageOf(error)}). Set DATA_DIR to a writable folder.`);
  }
  if (!server) return null;

  const sockets = new Set<Socket>();
  let handle = (socket: Socket): void => void socket.destroy();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
    handle(socket);
  });
  return {
    serve: (handler) => {
      handle = handler;
    },
    release: async () => {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
