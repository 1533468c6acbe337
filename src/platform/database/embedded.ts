import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Duplex } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { messageOf, OperatorError } from '../../domain/errors.js';

// First bytes of the wire messages after which the client waits: startup, Query, Sync and Flush.
const AWAITS_REPLY = new Set([0, 0x51, 0x53, 0x48]);
const TERMINATE = 0x58;

/** Looks like a socket to `pg`, and carries its wire messages to the worker. */
class WorkerSocket extends Duplex {
  private held: Buffer[] = [];

  constructor(private readonly send: (request: Buffer, socket: WorkerSocket) => void) {
    super();
  }

  connect(): this {
    process.nextTick(() => this.emit('connect'));
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: () => void): void {
    if (message[0] === TERMINATE) this.push(null);
    else this.held.push(message);
    if (AWAITS_REPLY.has(message[0] ?? -1)) {
      this.send(Buffer.concat(this.held), this);
      this.held = [];
    }
    done();
  }
}

export interface EmbeddedEngine {
  createSocket(): Duplex;
  close(): Promise<void>;
}

/** The caller holds the folder's lock: PGlite takes none, and two writers corrupt it. */
export async function startEmbeddedEngine(
  folder: string,
  onCrash: (error: Error) => void,
): Promise<EmbeddedEngine> {
  // By default V8 optimises functions that only the start runs, which takes a third of the start's CPU time.
  setFlagsFromString('--wasm-tiering-budget=30000000');
  const worker = new Worker(createRequire(import.meta.url).resolve('#pglite-worker'), {
    workerData: folder,
    execArgv: [],
  });
  try {
    await once(worker, 'message');
  } catch (error) {
    throw new OperatorError(
      `Cannot open the database in ${folder} (${messageOf(error)}). Check the disk. If the folder is damaged, move it aside and run "voltrail restore FILE".`,
    );
  }

  const waiting: WorkerSocket[] = [];
  let crash: Error | undefined;
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  worker.on('message', (reply: Uint8Array) => {
    const socket = waiting.shift();
    if (reply.length > 0 && !socket?.destroyed) socket?.push(reply);
  });
  worker.on('error', (error: Error) => {
    crash = new Error(`Connection terminated: the embedded database stopped (${messageOf(error)})`);
    for (const socket of waiting.splice(0)) socket.destroy(crash);
    onCrash(crash);
  });

  return {
    createSocket: () =>
      new WorkerSocket((request, socket) => {
        if (crash) return void socket.destroy(crash);
        waiting.push(socket);
        worker.postMessage(request);
      }),
    close: async () => {
      worker.postMessage('close');
      await exited;
    },
  };
}
