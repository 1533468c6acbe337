import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { SourceTurnEntity } from '../entities.js';
import type { SourceName } from '../sources/source.js';

// A source counts calls by address, so all feeds and replicas share its turns.

/** Takes the turn, or else gives the time of the next. */
export async function takeTurn(
  db: Sql,
  source: SourceName,
  now: Micros,
  pause: Micros,
): Promise<Micros | undefined> {
  const next_at = formatTimestamp(now + pause);
  const due = { source, next_at: { $lte: formatTimestamp(now) } };
  if ((await db.update(SourceTurnEntity, due, { next_at })).length > 0) return undefined;
  if (await db.insertIfNew(SourceTurnEntity, { source, next_at })) return undefined;
  return toMicros((await db.em().findOneOrFail(SourceTurnEntity, { source })).next_at);
}

export async function putOffTurns(db: Sql, source: SourceName, until: Micros): Promise<void> {
  const next_at = formatTimestamp(until);
  await db.update(SourceTurnEntity, { source, next_at: { $lt: next_at } }, { next_at });
}
