import { formatTimestamp, MINUTE, type Micros, toMicros } from '../../../domain/time.js';
import { holdLock, type Sql, type Where } from '../../../platform/database/index.js';
import { COMMANDS } from '../../../tesla/commands/index.js';
import { QueuedCommandEntity, type QueuedCommandRow as Row } from '../entities.js';
import type { Needs } from '../needs.js';

/** Tesla's limits for one car in a minute. */
const CAR_COMMANDS = 30;
const CAR_WAKES = 3;
const PACE_LOCK = 0x70616365;
export const WAKES: string[] = Object.entries(COMMANDS).flatMap(([name, { upstream }]) =>
  upstream === 'wake_up' ? name : [],
);

/** When a turn is expected, with so many of the user's commands before it. */
export function waitBehind({ config }: Needs<'config'>, ahead: number): Micros {
  const perMinute = config.RATE_LIMIT_COMMANDS_PER_MIN;
  return perMinute === 0 ? 0 : Math.floor(ahead / perMinute) * MINUTE;
}

async function freeAt(tx: Sql, now: Micros, whose: Where<Row>, perMinute: number): Promise<Micros> {
  if (perMinute === 0) return now;
  const recent = { $and: [whose, { started_at: { $gt: formatTimestamp(now - MINUTE) } }] };
  const [oldest] = await tx
    .em()
    .find(QueuedCommandEntity, recent, { orderBy: { started_at: 'desc' }, offset: perMinute - 1, limit: 1 });
  return oldest?.started_at ? toMicros(oldest.started_at) + MINUTE : now;
}

/**
 * Takes a turn for a job's command and gives 0, or else the time to wait. The turns are counted in the
 * database, so that neither more replicas nor the backlog after a restart make a burst.
 */
export function takeTurn({ db, clock, config }: Needs<'db' | 'clock' | 'config'>, row: Row): Promise<Micros> {
  const { id, owner_id, vehicle_id, command } = row;
  return db.transaction(async (tx) => {
    await holdLock(tx, PACE_LOCK);
    const now = clock.now();
    const free = Math.max(
      await freeAt(tx, now, { owner_id }, config.RATE_LIMIT_COMMANDS_PER_MIN),
      await freeAt(tx, now, { vehicle_id }, CAR_COMMANDS),
      WAKES.includes(command) ? await freeAt(tx, now, { vehicle_id, command: WAKES }, CAR_WAKES) : now,
    );
    if (free === now) await tx.update(QueuedCommandEntity, { id }, { started_at: formatTimestamp(now) });
    return free - now;
  });
}
