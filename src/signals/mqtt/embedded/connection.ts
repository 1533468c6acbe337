import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { MAX_MESSAGE_BYTES } from '../../../domain/signals/index.js';
import type { Batcher } from '../batcher.js';
import { PacketLimiter } from './packet-limiter.js';

/** Room for the longest topic, its length and a packet id, so that a cut payload is still over its limit. */
const MAX_PACKET_BYTES = MAX_MESSAGE_BYTES + 1 + 65_535 + 4;
/** aedes reads again once its last read is acknowledged, so this sets the size of one publisher's batches. */
const READ_AHEAD_BYTES = 256 * 1024;
const WRITE_BUFFER_BYTES = 256 * 1024;

/** A client's socket as aedes sees it: packets are bounded, and reading stops while the batcher is full. */
export class Connection extends Duplex {
  private cancelWait: (() => void) | null = null;

  constructor(
    private readonly socket: Socket,
    private readonly batcher: Batcher,
  ) {
    super({ readableHighWaterMark: READ_AHEAD_BYTES, writableHighWaterMark: WRITE_BUFFER_BYTES });
    const limiter = new PacketLimiter(MAX_PACKET_BYTES);
    socket.on('data', (chunk: Buffer) => {
      try {
        for (const bytes of limiter.feed(chunk)) this.push(bytes);
      } catch (error) {
        this.destroy(error as Error);
      }
      if (batcher.full) this.waitForRoom();
      else if (this.readableLength >= READ_AHEAD_BYTES) socket.pause();
    });
    // What a client sent before it hung up is still to be read, so a failure only ends the input.
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.push(null));
  }

  override _read(): void {
    if (this.batcher.full) this.waitForRoom();
    else this.socket.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.socket.write(Buffer.concat(chunks.map(({ chunk }) => chunk)), () => done());
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.cancelWait?.();
    this.socket.destroy();
    done(error);
  }

  private waitForRoom(): void {
    this.socket.pause();
    this.cancelWait ??= this.batcher.onRoom(() => {
      this.cancelWait = null;
      this.socket.resume();
    });
  }
}
