import { isDeepStrictEqual } from 'node:util';
import { DAY, type Micros } from '../../domain/time.js';
import type { Caller } from '../../platform/procedure/index.js';
import { parseCursor } from './cursor.js';
import type { Needs } from './needs.js';
import type { ChangeQuery, Reading } from './query.js';
import { type RecordChange, USUAL_TYPES } from './schema.js';
import { type Levels, levelIn, type Scopes } from './scopes.js';
import type { Entry, Tail, TailReader } from './tail.js';

export interface Step {
  cursor: string;
  /** Without one, the step only tells where the follower stands. */
  change?: RecordChange;
  /** The record is known to be no new one. */
  repeated?: boolean;
}

export type FollowQuery = Omit<ChangeQuery, 'limit'>;

interface Sources extends Needs<'clock' | 'directory'> {
  changes: { read(caller: Caller, query: ChangeQuery): Promise<Reading> };
  scopes: Scopes;
  tail: Tail;
}

const PAGE = 200;

/**
 * One stream's place in the feed. It reads the shared tail, and the database only when it is behind that or
 * its caller's access has changed. Nothing is pushed to it, so one that is never read holds a page at the most.
 */
export class Follower implements TailReader {
  /** Every change up to here has been given. */
  cursor: string;
  private levels: Levels = null;
  private cursorAt: Reading['cursorAt'] = () => this.cursor;
  private page: Reading | undefined;
  private readAt: Micros = 0;
  private behind = true;
  private accessChanged = false;
  private owesPosition: boolean;
  private woken = false;
  private closed = false;

  /** `onNews` asks for a call of `drain`, and is not called again until that is made. */
  constructor(
    private readonly sources: Sources,
    private readonly caller: Caller,
    private readonly query: FollowQuery,
    private readonly onNews: () => void,
  ) {
    this.cursor = query.after ?? '';
    this.owesPosition = query.after === 'now';
  }

  /** Throws when the cursor is of no use. */
  async open(): Promise<this> {
    this.caller.onAccessChange = () => {
      this.accessChanged = true;
      this.wake();
    };
    this.sources.tail.add(this);
    try {
      this.page = await this.read();
    } catch (error) {
      this.close();
      throw error;
    }
    if (this.page.changes.length === 0) this.cursor = this.page.next;
    return this;
  }

  close(): void {
    this.closed = true;
    this.sources.tail.remove(this);
  }

  wake(): void {
    if (this.woken) return;
    this.woken = true;
    this.onNews();
  }

  reset(): void {
    this.behind = true;
    this.wake();
  }

  /** A quiet stream gets a new cursor every day, so that the one its client holds never grows too old. */
  tick(): void {
    if (this.behind || this.sources.clock.now() - this.readAt < DAY) return;
    this.owesPosition = true;
    this.reset();
  }

  /** The changes that there are now. */
  async *drain(): AsyncGenerator<Step, void> {
    this.woken = false;
    while (!this.closed) {
      if (this.accessChanged) await this.compareAccess();
      const entries = this.page || this.behind ? undefined : this.fromTail();
      yield* entries ? this.stepsOf(entries) : this.stepsOfPage();
      if (entries && !this.behind) break;
    }
    if (!this.owesPosition) return;
    this.owesPosition = false;
    yield { cursor: this.cursor };
  }

  private fromTail(): Entry[] | undefined {
    return this.sources.tail.after(parseCursor(this.cursor).position)?.slice(0, PAGE);
  }

  private async read(): Promise<Reading> {
    const { changes, clock, tail } = this.sources;
    this.behind = false;
    this.readAt = clock.now();
    const query = { ...this.query, after: this.cursor || undefined, limit: PAGE };
    const page = await changes.read(this.caller, query);
    this.levels = page.levels;
    this.cursorAt = page.cursorAt;
    if (page.more) this.behind = true;
    else if (!this.behind) tail.begin(parseCursor(page.next).position);
    return page;
  }

  private async *stepsOfPage(): AsyncGenerator<Step, void> {
    const { changes, next } = this.page ?? (await this.read());
    this.page = undefined;
    for (const change of changes) {
      if (!(await this.mayGive(change))) return;
      this.cursor = change.cursor;
      yield { cursor: this.cursor, change };
    }
    this.cursor = next;
  }

  private async *stepsOf(entries: Entry[]): AsyncGenerator<Step, void> {
    const { types = USUAL_TYPES } = this.query;
    for (const { position, ownerId, repeated, change } of entries) {
      const level = change.vehicle_id === null ? 'owner' : levelIn(this.levels, change.vehicle_id);
      if (!level || !types.includes(change.type) || (ownerId !== 0 && ownerId !== this.caller.userId))
        continue;
      if (!(await this.mayGive(change))) return;
      const cursor = this.cursorAt(position);
      const record = change.type === 'vehicle' && change.record ? { ...change.record, level } : change.record;
      this.cursor = cursor;
      yield { cursor, change: { ...change, cursor, record } as RecordChange, repeated };
    }
    const last = entries.at(-1);
    if (last) this.cursor = this.cursorAt(last.position);
    if (entries.length === PAGE) this.wake();
  }

  /** Access may have changed since the change was read, and then the feed is read again from here. */
  private async mayGive({ vehicle_id, record }: RecordChange): Promise<boolean> {
    const { levels, caller, sources } = this;
    if (!levels || !record || vehicle_id === null) return !this.closed;
    const same = (await sources.directory.levelOn(caller, 'vehicles', vehicle_id)) === levels[vehicle_id];
    if (!same) this.behind = true;
    return same && !this.closed;
  }

  private async compareAccess(): Promise<void> {
    this.accessChanged = false;
    const levels = await this.sources.scopes.levelsOf(this.caller, this.query.vehicleIds);
    if (!isDeepStrictEqual(levels, this.levels)) this.behind = true;
  }
}
