import { EventEmitter, once } from 'node:events';
import { open, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import { nullIfMissing, syncFolder } from '../../platform/files.js';
import { type Message, readFrames, toFrame } from './segment.js';

const SEGMENT_NAME = /^\d+\.spool$/;

export interface SpoolOptions {
  folder: string;
  log: Logger;
  clock: Clock;
  /** A segment is read whole, and sent again whole after a crash. */
  segmentBytes?: number;
  /** How much may wait in memory for a disk that is full or slow. */
  maxPendingBytes?: number;
}

interface Segment {
  messages: Message[];
  /** Deletes it. Call this once the broker has acknowledged every message. */
  remove(): Promise<void>;
}

/** A queue on disk, in numbered files. Reading the newest file closes it, so no cursor needs to be kept. */
export class Spool {
  private readonly events = new EventEmitter();
  private readonly closing = new AbortController();
  private readonly pending: Buffer[] = [];
  private pendingBytes = 0;
  private dropped = 0;
  private flushing: Promise<void> | null = null;
  /** The segment that takes appends. Never one from an earlier run, whose tail may be torn. */
  private active: { id: number; bytes: number } | null = null;
  /** Settles when the write in progress has. */
  private writing: Promise<unknown> = Promise.resolve();
  private lastId: number;

  private constructor(
    private readonly options: Required<SpoolOptions>,
    private readonly segments: number[],
  ) {
    this.lastId = segments.at(-1) ?? 0;
  }

  static async open(options: SpoolOptions): Promise<Spool> {
    const names = (await readdir(options.folder)).filter((name) => SEGMENT_NAME.test(name));
    const ids = names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
    return new Spool({ segmentBytes: 1024 * 1024, maxPendingBytes: 64 * 1024 * 1024, ...options }, ids);
  }

  /** Messages that come during one write share the next, and its fsync. */
  append(message: Message): void {
    if (this.pendingBytes >= this.options.maxPendingBytes) {
      if (this.dropped++ === 0) this.options.log.error('The spool cannot keep up: signals are being lost');
      return;
    }
    const frame = toFrame(message);
    this.pending.push(frame);
    this.pendingBytes += frame.length;
    this.flushing ??= this.flush();
  }

  /** Waits for the oldest segment, and gives it again until it is removed. Rejects when the signal aborts. */
  async oldest(signal: AbortSignal): Promise<Segment> {
    while (this.segments[0] === undefined) await once(this.events, 'written', { signal });
    const id = this.segments[0];
    if (this.active?.id === id) this.active = null;
    await this.writing;
    const file = this.pathOf(id);
    const { messages, tornBytes } = readFrames(
      (await readFile(file).catch(nullIfMissing)) ?? Buffer.alloc(0),
    );
    if (tornBytes > 0) this.options.log.warn({ file, tornBytes }, 'Skipped the torn end of a spool file');
    const remove = async (): Promise<void> => {
      await rm(file, { force: true });
      if (this.segments[0] === id) this.segments.shift();
    };
    return { messages, remove };
  }

  /** Resolves once everything appended is on disk. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.flushing;
    if (this.pending.length === 0) return;
    throw new OperatorError(
      `${this.pending.length} signals could not be written to ${this.options.folder} and are lost. Check the disk.`,
    );
  }

  private async flush(): Promise<void> {
    const { log, clock, folder } = this.options;
    // Lets the rest of a record, and of the network read that brought it, join the batch.
    await Promise.resolve();
    let failing = false;
    while (this.pending.length > 0) {
      const lastTry = this.closing.signal.aborted;
      const write = this.writeBatch();
      this.writing = write.catch(() => {});
      try {
        await write;
        failing = false;
      } catch (error) {
        this.active = null;
        if (!failing) log.error({ folder, cause: messageOf(error) }, 'Cannot write the spool; retrying');
        failing = true;
        if (lastTry) break;
        await clock.sleep(SECOND, this.closing.signal);
      }
    }
    if (this.dropped > 0)
      log.error({ signals: this.dropped }, 'Signals were lost while the spool was behind');
    this.dropped = 0;
    this.flushing = null;
  }

  private async writeBatch(): Promise<void> {
    const { segmentBytes, folder } = this.options;
    if (!this.active || this.active.bytes >= segmentBytes) this.active = { id: ++this.lastId, bytes: 0 };
    const segment = this.active;
    const isNew = segment.bytes === 0;
    const frames: Buffer[] = [];
    for (const frame of this.pending) {
      if (segment.bytes >= segmentBytes) break;
      frames.push(frame);
      segment.bytes += frame.length;
    }
    const bytes = Buffer.concat(frames);
    const path = this.pathOf(segment.id);
    try {
      await appendDurably(path, bytes);
      if (isNew) await syncFolder(folder);
    } catch (error) {
      // Its frames are still pending, and would otherwise be left behind at every retry.
      if (isNew) await rm(path, { force: true });
      throw error;
    }
    this.pending.splice(0, frames.length);
    this.pendingBytes -= bytes.length;
    if (isNew) this.segments.push(segment.id);
    this.events.emit('written');
  }

  private pathOf(id: number): string {
    return join(this.options.folder, `${String(id).padStart(12, '0')}.spool`);
  }
}

async function appendDurably(path: string, bytes: Buffer): Promise<void> {
  const file = await open(path, 'a', 0o600);
  try {
    await file.appendFile(bytes);
    await file.datasync();
  } finally {
    await file.close();
  }
}
