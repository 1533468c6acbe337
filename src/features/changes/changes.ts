import { DAY, formatTimestamp } from '../../domain/time.js';
import type { Caller } from '../../platform/procedure/index.js';
import {
  anyPending,
  type ChangeRow,
  changesAfter,
  pruneDeletions,
  publishSome,
  recordsBefore,
} from './changes.sql.js';
import { type Cursor, cursorExpired, parseCursor, printCursor } from './cursor.js';
import { ChangeHeadEntity, ScopeEntity } from './entities.js';
import { Follower, type FollowQuery } from './follower.js';
import type { Needs } from './needs.js';
import type { ChangeQuery, Reading } from './query.js';
import { withRecords } from './records.js';
import { changesPublished, USUAL_TYPES } from './schema.js';
import { type Levels, type Scope, Scopes } from './scopes.js';
import { Tail } from './tail.js';

const SETTLED = { vehicle: 0, record: 0 };

/** The change feed: each record once, in the order of their last changes. */
export class Changes {
  readonly tail: Tail;
  private readonly scopes: Scopes;

  constructor(private readonly needs: Needs) {
    this.scopes = new Scopes(needs);
    this.tail = new Tail(needs, () => this.publish());
  }

  /** Puts into the feed whatever had committed when this was called. */
  async publish(): Promise<void> {
    const { db, clock, bus } = this.needs;
    if (!(await anyPending(db))) return;
    while (await publishSome(db, formatTimestamp(clock.now())));
    bus.publish(changesPublished);
  }

  async read(caller: Caller, query: ChangeQuery): Promise<Reading> {
    const { db } = this.needs;
    const { limit, types = USUAL_TYPES } = query;
    const { userId } = caller;
    await this.publish();
    const head = await db.em().findOneOrFail(ChangeHeadEntity, { singleton: true });
    const levels = await this.scopes.levelsOf(caller, query.vehicleIds);
    let { cursor, scope } = await this.resume(userId, levels, query, head);

    const rows: (ChangeRow & { cursor: string })[] = [];
    const add = (row: ChangeRow, progress: Partial<Cursor>): void => {
      cursor = { ...cursor, ...progress };
      rows.push({ ...row, cursor: printCursor(cursor, scope.secret) });
    };
    if (scope.unsettled.length > 0) {
      for (const row of await recordsBefore(db, { userId, types, limit }, cursor, scope.unsettled))
        add(row, { vehicle: row.vehicle_id, record: row.first_position });
      if (rows.length < limit) {
        scope = await this.scopes.store(userId, levels);
        cursor = { ...cursor, ...SETTLED, scope: scope.id };
      }
    }
    if (rows.length < limit) {
      const selection = { userId, types, limit: limit - rows.length };
      const vehicleIds = levels && Object.keys(levels).map(Number);
      for (const row of await changesAfter(db, selection, cursor, head.position, vehicleIds))
        add(row, { position: row.position });
    }
    const more = rows.length === limit;
    const cursorAt = (position: number): string => printCursor({ ...cursor, position }, scope.secret);
    const next = cursorAt(more ? cursor.position : head.position);
    return { changes: await withRecords(this.needs, rows, levels), next, more, levels, cursorAt };
  }

  /** For a stream, which closes it. Throws as `read` does. */
  follow(caller: Caller, query: FollowQuery, onNews: () => void): Promise<Follower> {
    const { scopes, tail, needs } = this;
    const sources = { clock: needs.clock, directory: needs.directory, changes: this, scopes, tail };
    return new Follower(sources, caller, query, onNews).open();
  }

  async prune(): Promise<void> {
    const { db, clock, config } = this.needs;
    if (config.CHANGE_RETENTION_DAYS === 0) return;
    const oldest = clock.now() - config.CHANGE_RETENTION_DAYS * DAY;
    await pruneDeletions(db, formatTimestamp(oldest));
    // A scope's use is noted only once a day.
    await db.em().nativeDelete(ScopeEntity, { used_at: { $lt: formatTimestamp(oldest - DAY) } });
  }

  /** Where to read from. A vehicle that the caller has gained or lost since the cursor becomes unsettled. */
  private async resume(
    userId: number,
    levels: Levels,
    { after, catchUp = true }: ChangeQuery,
    head: { position: number; horizon: number },
  ): Promise<{ cursor: Cursor; scope: Scope }> {
    const from = async (position: number, start: number, unsettled?: number[]) => {
      const scope = await this.scopes.store(userId, levels, unsettled);
      return { cursor: { scope: scope.id, position, start, ...SETTLED }, scope };
    };
    if (after === undefined || after === 'now') return from(after ? head.position : 0, head.position);

    const cursor = parseCursor(after);
    const scope = await this.scopes.get(userId, cursor.scope);
    if (printCursor(cursor, scope.secret) !== after) throw cursorExpired();
    const reached = Math.max(cursor.position, cursor.start);
    if (reached < head.horizon || reached > head.position) throw cursorExpired();
    const differences = await this.scopes.differences(scope.levels, levels);
    if (differences.length === 0 && (catchUp || scope.unsettled.length === 0)) return { cursor, scope };
    const unsettled = [...new Set([...scope.unsettled, ...differences])].sort((a, b) => a - b);
    return from(cursor.position, cursor.start, catchUp ? unsettled : []);
  }
}
