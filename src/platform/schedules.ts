import type { EntityData, EntitySchema, FilterQuery } from '@mikro-orm/postgresql';
import { nextRunAt } from '../domain/cron.js';
import { formatTimestamp, MINUTE, type Micros, toMicros } from '../domain/time.js';
import type { Topic } from './bus/index.js';
import type { Sql } from './database/index.js';
import { forEachSettled } from './for-each-settled.js';
import type { Platform } from './platform.js';
import type { RecurringJob } from './scheduler.js';

/** A user's row that runs by a cron expression. It rests while `next_run_at` is null. */
export interface Scheduled {
  id: number;
  /** Without one, the row keeps its zone. */
  owner_id: number | null;
  cron: string | null;
  /** The zone in which `next_run_at` was worked out. */
  timezone: string | null;
  next_run_at: string | null;
}

export interface TimeZones {
  changed: Topic;
  timezoneOf(userId: number): Promise<string>;
}

export interface Schedule<Row extends Scheduled> {
  name: string;
  every: Micros;
  entity: EntitySchema<Row>;
  /** Reads what a run needs, and gives its writes, which one replica commits. Null leaves the run due. */
  prepare(row: Row, due: Micros): Promise<((tx: Sql) => Promise<unknown>) | null>;
}

/** For a change of zone that this replica was not told of. */
const ZONE_CHECK: Micros = 10 * MINUTE;

/** Runs a table's rows when they are due in their owner's present zone. Runs that downtime missed become one. */
export function onSchedule<Row extends Scheduled>(
  { db, bus, clock }: Pick<Platform, 'db' | 'bus' | 'clock'>,
  zones: TimeZones,
  { name, every, entity, prepare }: Schedule<Row>,
): RecurringJob {
  const where = (condition: FilterQuery<Scheduled>): FilterQuery<Row> => condition as FilterQuery<Row>;
  let zonesCheckedAt = -Infinity;
  bus.subscribe(zones.changed, () => {
    zonesCheckedAt = -Infinity;
  });

  async function advance(row: Row, now: Micros): Promise<void> {
    const { id, owner_id, cron, next_run_at } = row;
    const timezone = owner_id === null ? (row.timezone ?? 'UTC') : await zones.timezoneOf(owner_id);
    const due = next_run_at === null ? Infinity : toMicros(next_run_at);
    const run = due <= now ? await prepare(row, due) : null;
    if (due <= now ? !run : timezone === row.timezone) return;
    await db.transaction(async (tx) => {
      const next = { timezone, next_run_at: nextRunAt(cron, timezone, now) } as EntityData<Row>;
      // Only one replica finds the run that it read still standing.
      const won = await tx.em().nativeUpdate(entity, where({ id, cron, next_run_at }), next);
      if (won > 0) await run?.(tx);
    });
  }

  async function run(stopping: AbortSignal): Promise<void> {
    const now = clock.now();
    const everyRow = now - zonesCheckedAt >= ZONE_CHECK;
    if (everyRow) zonesCheckedAt = now;
    const until = everyRow ? 'infinity' : formatTimestamp(now);
    const rows = await db
      .em()
      .find(entity, where({ next_run_at: { $lte: until } }), { orderBy: { id: 'asc' } as never });
    await forEachSettled(rows, { nameOf: ({ id }) => `schedule ${id}`, stopping }, (row) =>
      advance(row, now),
    );
  }

  return { name, every, wakeOn: [zones.changed], run };
}
