import { MILLISECOND } from '../../domain/time.js';
import { resync } from '../../platform/bus/index.js';
import { systemClock } from '../../platform/clock.js';
import { mutationRan } from '../accounts/index.js';
import { timelineChanged } from '../history/index.js';
import { alertRaised } from '../rules/index.js';
import { everyChangeAfter } from './changes.sql.js';
import type { Needs } from './needs.js';
import { withRecords } from './records.js';
import { changesPublished, type RecordChange } from './schema.js';

export interface Entry {
  position: number;
  ownerId: number;
  /** The record was in the feed before. */
  repeated: boolean;
  /** As its owner sees it, and with no cursor. */
  change: RecordChange;
}

export interface TailReader {
  wake(): void;
  /** What the tail held is void. */
  reset(): void;
  /** Called every second. */
  tick(): void;
}

const READ_AT_ONCE = 1000;
const KEPT = 4000;
/** Beyond a burst, the tail takes no more than this share of the time, until it would be later than the longest rest. */
const SHARE = 0.03;
const BURST_MS = 300;
const LONGEST_REST_MS = 700;

/** The newest changes of all users, read once for all of this process's streams. With no stream it does nothing. */
export class Tail {
  private readonly readers = new Set<TailReader>();
  /** Every change after `from`, up to `to`. */
  private held: { from: number; to: number; entries: Entry[] } | undefined;
  private readonly due = { publish: false, read: false };
  private running: Promise<void> | undefined;
  private readonly spent = { ms: 0, at: 0 };
  private readonly stopping = new AbortController();

  constructor(
    private readonly needs: Needs<'db' | 'bus' | 'fleet' | 'log'>,
    private readonly publish: () => Promise<void>,
  ) {
    const { bus } = needs;
    bus.subscribe(timelineChanged, () => this.request('publish'));
    bus.subscribe(alertRaised, () => this.request('publish'));
    bus.subscribe(mutationRan, () => this.request('publish'));
    bus.subscribe(changesPublished, () => this.request('read'));
    // It follows a restore, and is all that a replica hears of one if it was cut off meanwhile.
    bus.subscribe(resync, () => {
      this.held = undefined;
      for (const reader of this.readers) reader.reset();
    });
  }

  add(reader: TailReader): void {
    this.readers.add(reader);
  }

  remove(reader: TailReader): void {
    this.readers.delete(reader);
    if (this.readers.size === 0) this.held = undefined;
  }

  /** Starts the tail where its first reader has come to. */
  begin(position: number): void {
    if (this.held || this.readers.size === 0) return;
    this.held = { from: position, to: position, entries: [] };
    this.request('publish');
    this.request('read');
  }

  /** Undefined when the tail does not reach back so far. */
  after(position: number): Entry[] | undefined {
    if (!this.held || position < this.held.from) return undefined;
    const { entries } = this.held;
    return entries.slice(entries.findLastIndex((entry) => entry.position <= position) + 1);
  }

  /** Finds what another replica published while its messages were being lost. */
  tick(): void {
    this.request('read');
    for (const reader of this.readers) reader.tick();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private request(work: keyof Tail['due']): void {
    if (!this.held || this.stopping.signal.aborted) return;
    this.due[work] = true;
    this.running ??= this.run();
  }

  private async run(): Promise<void> {
    const { due, stopping } = this;
    do {
      await this.rest();
      if (stopping.signal.aborted) break;
      const began = performance.now();
      // The next tick tries again, and the job that publishes reports an outage.
      await this.round().catch((err) => this.needs.log.debug({ err }, 'Could not read the newest changes'));
      this.spent.ms += performance.now() - began;
    } while (due.publish || due.read);
    this.running = undefined;
  }

  /** By the machine's own time, since that is what is being shared. */
  private async rest(): Promise<void> {
    const { spent } = this;
    const now = performance.now();
    const most = BURST_MS + LONGEST_REST_MS * SHARE;
    spent.ms = Math.min(most, Math.max(0, spent.ms - (now - spent.at) * SHARE));
    spent.at = now;
    if (spent.ms > BURST_MS)
      await systemClock.sleep(((spent.ms - BURST_MS) / SHARE) * MILLISECOND, this.stopping.signal);
  }

  private async round(): Promise<void> {
    const { due } = this;
    if (due.publish) {
      due.publish = false;
      await this.publish();
    }
    if (due.read) {
      due.read = false;
      await this.read();
    }
  }

  private async read(): Promise<void> {
    const { held } = this;
    if (!held) return;
    const rows = await everyChangeAfter(this.needs.db, held.to, READ_AT_ONCE);
    const last = rows.at(-1);
    if (!last) return;
    const changes = await withRecords(
      this.needs,
      rows.map((row) => ({ ...row, cursor: '' })),
      null,
    );
    for (const [index, { position, owner_id, first_position }] of rows.entries()) {
      const change = changes[index] as RecordChange;
      held.entries.push({ position, ownerId: owner_id, repeated: first_position <= held.to, change });
    }
    held.to = last.position;
    held.from = held.entries.splice(0, held.entries.length - KEPT).at(-1)?.position ?? held.from;
    if (rows.length === READ_AT_ONCE) this.due.read = true;
    for (const reader of this.readers) reader.wake();
  }
}
