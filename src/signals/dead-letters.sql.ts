import type { Refusal } from '../domain/signals/types.js';
import { formatTimestamp, type Micros } from '../domain/time.js';
import type { Sql } from '../platform/database/index.js';
import { DeadLetterEntity } from './entities.js';

/** A message that could not be decoded, as it came. */
export interface DeadLetter {
  refusal: Refusal;
  /** The MQTT topic, `stream/{VIN}`, or `http`. */
  topic: string;
  payload: Buffer;
}

const LARGEST_PAYLOAD = 256 * 1024;
const LONGEST_TEXT = 1_000;
/** A misconfigured producer can send nothing but dead letters, so they may not fill the disk. */
const MOST_KEPT = 100_000;

function storable(text: string): string {
  return text.slice(0, LONGEST_TEXT).replaceAll('\0', '\uFFFD');
}

export async function insertDeadLetters(
  sql: Sql,
  letters: readonly DeadLetter[],
  now: Micros,
): Promise<void> {
  await sql.query(
    `insert into dead_letters (vin, topic, code, reason, payload, received_at)
     select letter.*, $6 from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bytea[])
       as letter (vin, topic, code, reason, payload)
     where not exists (select from deleted_vehicles where vin = letter.vin)`,
    [
      letters.map(({ refusal }) => refusal.vin),
      letters.map(({ topic }) => storable(topic)),
      letters.map(({ refusal }) => refusal.code),
      letters.map(({ refusal }) => storable(refusal.reason)),
      letters.map(({ payload }) => payload.subarray(0, LARGEST_PAYLOAD)),
      formatTimestamp(now),
    ],
  );
}

/** Gives how many there were. */
export function deleteDeadLetters(sql: Sql, ids: number[]): Promise<number> {
  return sql.em().nativeDelete(DeadLetterEntity, { id: ids });
}

export async function pruneDeadLetters(sql: Sql): Promise<void> {
  await sql.query(
    'delete from dead_letters where id <= (select id from dead_letters order by id desc offset $1 limit 1)',
    [MOST_KEPT],
  );
}
