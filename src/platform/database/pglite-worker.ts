import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';

// Runs PGlite off the main thread, so that a long query never stalls the event loop.

interface EmscriptenStream {
  /** The host's descriptor. Folders have none. */
  nfd?: number;
  node: unknown;
}

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: EmscriptenStream) => number };
  realPath(node: unknown): string;
}

const WASI_EIO = 29;

function syncPath(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** PGlite's file system has no fsync, so as shipped a commit only reaches the page cache. */
function addFsync(db: PGlite): void {
  const { NODEFS } = db.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = (stream) => {
    try {
      if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
      else fsyncSync(stream.nfd);
      return 0;
    } catch {
      return WASI_EIO;
    }
  };
}

/** Initialises beside the final name, so that an interrupted first start leaves nothing half made. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const entry of readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(join(draft, entry));
  renameSync(draft, folder);
  syncPath(dirname(folder));
}

async function open(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await create(folder);
  const settings = ['wal_sync_method=fsync', 'shared_buffers=32MB', 'max_wal_size=256MB', 'timezone=UTC'];
  const db = await PGlite.create(folder, {
    startParams: [
      ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
      ...settings.flatMap((setting) => ['-c', setting]),
    ],
  });
  addFsync(db);
  return db;
}

const db = await open(workerData as string);
parentPort?.on('message', async (message: Uint8Array | 'close') => {
  if (message !== 'close') return parentPort?.postMessage(db.execProtocolRawSync(message));
  await db.close();
  parentPort?.close();
});
parentPort?.postMessage('ready');
