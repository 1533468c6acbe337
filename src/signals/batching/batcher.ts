import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../domain/errors.js';
import { MILLISECOND, type Micros, SECOND } from '../../domain/time.js';
import { isConnectionFailure } from '../../platform/database/failures.js';
import type { Platform } from '../../platform/platform.js';
import type { Intake } from '../intake.js';
import { BatchWriter, type Message, type Observer } from './batch-writer.js';

const MAX_HELD_BYTES = 32 * 1024 * 1024;
const FIRST_RETRY = 100 * MILLISECOND;
const LONGEST_RETRY = 5 * SECOND;
/** A shorter standstill, such as one odd signal makes in a busy stream, is no outage. */
const TOLERATED_STANDSTILL = 5 * SECOND;

export interface BatchLimits {
  /** The most messages in one commit. */
  batch: number;
  /** With this many waiting, the batcher is full. */
  held: number;
  /** The least time from the start of a commit of so many messages to that of the next. */
  spacingMs(messages: number): number;
}

export interface Held extends Message {
  /** The bytes that it keeps in memory. Of messages that share a payload, one counts it. */
  size: number;
  /**
   * True comes after the commit, in order of arrival: acknowledge then. False means that Voltrail is
   * stopping without the message, and the sender must keep it.
   */
  settle: ((stored: boolean) => void) | null;
}

/** Holds messages until they are committed. A batch is whatever arrived during the commit before it. */
export class Batcher {
  private readonly writer: BatchWriter;
  private readonly stopping = new AbortController();
  /** In order of arrival. The batch that is being committed is at the front. */
  private readonly held: Held[] = [];
  private heldBytes = 0;
  private readonly waitingForRoom = new Set<() => void>();
  private running: Promise<void> | null = null;
  private nextCommitAt = -Infinity;
  /** The latest failure, and since when nothing has been acknowledged. */
  private standstill: { error: unknown; since: Micros } | null = null;

  constructor(
    protected readonly platform: Pick<Platform, 'clock' | 'log'>,
    intake: Intake,
    observer: Observer,
    private readonly limits: BatchLimits,
  ) {
    this.writer = new BatchWriter(platform, intake, observer);
  }

  /** While this is true, callers stop reading their sockets, so that the backlog stays with the sender. */
  get full(): boolean {
    return this.held.length >= this.limits.held || this.heldBytes >= MAX_HELD_BYTES;
  }

  /** Calls back once, when the batcher is no longer full. Returns the way to cancel that. */
  onRoom(resume: () => void): () => void {
    this.waitingForRoom.add(resume);
    return () => this.waitingForRoom.delete(resume);
  }

  hold(message: Held): void {
    if (this.stopping.signal.aborted) {
      message.settle?.(false);
      return;
    }
    this.held.push(message);
    this.heldBytes += message.size;
    this.running ??= this.run();
  }

  /** Takes nothing more and commits what is held, unless the database is away. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  /** Throws while telemetry cannot be stored. A database that is away is for its own check to report. */
  check(): void {
    if (!this.standstill) return;
    const { error, since } = this.standstill;
    if (isConnectionFailure(error) || this.platform.clock.now() - since < TOLERATED_STANDSTILL) return;
    throw new Error(`Telemetry cannot be stored, and waits unacknowledged: ${messageOf(error)}`);
  }

  private async run(): Promise<void> {
    let pause = FIRST_RETRY;
    do {
      // Lets what the sockets already have join the batch, a retried one too.
      const early = this.nextCommitAt - performance.now();
      await (early > 0 && this.held.length < this.limits.batch ? delay(early) : nextTurn());
      const batch = this.held.slice(0, this.limits.batch);
      this.nextCommitAt = performance.now() + this.limits.spacingMs(batch.length);
      const failure = await this.writer.write(batch).then(
        () => null,
        (error: unknown) => ({ error }),
      );
      // What precedes a failure is acknowledged, so that the sender has room to send more.
      const waiting = failure ? batch.findIndex(({ unstored }) => unstored !== null) : -1;
      if (waiting !== 0) {
        this.release(waiting < 0 ? batch.length : waiting, true);
        if (this.standstill && !failure) this.platform.log.info('Telemetry is being stored again');
        this.standstill = null;
        pause = FIRST_RETRY;
      }
      if (!failure) continue;
      this.noteFailure(failure.error);
      if (this.stopping.signal.aborted) this.release(this.held.length, false);
      else await this.platform.clock.sleep(pause, this.stopping.signal);
      pause = Math.min(pause * 2, LONGEST_RETRY);
    } while (this.held.length > 0);
    this.standstill = null;
    this.running = null;
  }

  private noteFailure(error: unknown): void {
    const { clock, log } = this.platform;
    this.standstill = { error, since: this.standstill?.since ?? clock.now() };
    const held = this.held.length;
    if (isConnectionFailure(error))
      log.warn({ held }, `Telemetry waits unacknowledged for the database: ${messageOf(error)}`);
    else log.error({ held, err: error }, `Telemetry cannot be stored, and waits: ${messageOf(error)}`);
  }

  private release(count: number, stored: boolean): void {
    for (const { size, settle } of this.held.splice(0, count)) {
      this.heldBytes -= size;
      settle?.(stored);
    }
    for (const resume of [...this.waitingForRoom]) {
      if (this.full) return;
      this.waitingForRoom.delete(resume);
      resume();
    }
  }
}
