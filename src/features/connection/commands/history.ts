import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import type { Body } from '../../../tesla/commands/index.js';
import { inProgress, keyReused } from './errors.js';
import type { CommandRecord, CommandStatus } from './schema.js';

/** Longer than any wake and send: a command still pending then was cut off with its process. */
const ABANDONED_AFTER = 10 * MINUTE;

export interface NewCommand {
  vehicleId: number;
  userId: number;
  command: string;
  /** Masked. It is also what a retry is compared by: a hash of four digits would give them away. */
  params: Body;
  wake: boolean;
  source: string;
  key: string | null;
}

export interface Failure {
  code: string;
  status: number;
  message: string;
  details: Body;
  retryAfterSeconds?: number | undefined;
}

export interface Outcome {
  status: CommandStatus;
  response: Body | null;
  error: Failure | null;
}

export interface HistoryQuery extends Period {
  command?: string | undefined;
  status?: CommandStatus | undefined;
  limit: number;
  offset: number;
}

const STATUS = `case when status = 'pending' and created_at < $1 then 'unknown' else status end`;

/** The record of commands, whose rows are also the claims on idempotency keys. */
export class CommandHistory {
  constructor(private readonly platform: Pick<Platform, 'db' | 'clock'>) {}

  /** The id of a new pending row, or the outcome of the command that holds the key. */
  async claim(entry: NewCommand): Promise<number | Outcome> {
    const earlier = await this.outcomeUnderKey(entry);
    if (earlier) return earlier;
    const { db, clock } = this.platform;
    const [row] = await db.query<{ id: number }>(
      `insert into commands (user_id, idempotency_key, vehicle_id, command, params, wake, source, status, created_at)
       values ($1, $2, $3, $4, $5, $6, $7, 'pending', $8) on conflict do nothing returning id`,
      [...identityOf(entry), entry.source, formatTimestamp(clock.now())],
    );
    return row ? row.id : this.claim(entry);
  }

  async finish(id: number, { status, response, error }: Outcome): Promise<void> {
    const { db, clock } = this.platform;
    await db.query(
      'update commands set status = $2, response = $3, error = $4, finished_at = $5 where id = $1',
      [id, status, toJson(response), toJson(error), formatTimestamp(clock.now())],
    );
  }

  list(vehicleIds: number[] | null, query: HistoryQuery): Promise<CommandRecord[]> {
    const { from, to } = periodBounds(query);
    return this.platform.db.query<CommandRecord>(
      `select id, vehicle_id, user_id, command, params, source, ${STATUS} as status,
         error->>'code' as error_code, error->>'message' as error, created_at, finished_at
       from commands
       where ($2::int[] is null or vehicle_id = any($2)) and created_at >= $3 and created_at < $4
         and ($5::text is null or command = $5) and ($6::text is null or ${STATUS} = $6)
       order by created_at desc, id desc limit $7 offset $8`,
      [
        this.cutoff(),
        vehicleIds,
        from,
        to,
        query.command ?? null,
        query.status ?? null,
        query.limit,
        query.offset,
      ],
    );
  }

  private async outcomeUnderKey(entry: NewCommand): Promise<Outcome | null> {
    if (entry.key === null) return null;
    const [earlier] = await this.platform.db.query<Outcome & { same: boolean }>(
      `select ${STATUS} as status, response, error,
         vehicle_id = $4 and command = $5 and params = $6::jsonb and wake = $7 as same
       from commands where user_id = $2 and idempotency_key = $3
       order by status = 'failed', id desc limit 1`,
      [this.cutoff(), ...identityOf(entry)],
    );
    if (!earlier) return null;
    if (!earlier.same) throw keyReused();
    if (earlier.status === 'pending') throw inProgress(undefined, { retryAfterSeconds: 2 });
    return earlier.status === 'failed' ? null : earlier;
  }

  private cutoff(): string {
    return formatTimestamp(this.platform.clock.now() - ABANDONED_AFTER);
  }
}

function identityOf({ userId, key, vehicleId, command, params, wake }: NewCommand): unknown[] {
  return [userId, key, vehicleId, command, JSON.stringify(params), wake];
}

/** jsonb holds neither NUL nor half of a surrogate pair, and Tesla's text is not checked for them. */
function toJson(value: object | null): string | null {
  if (value === null) return null;
  return JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'string' ? part.replaceAll('\0', '').replace(/\p{Surrogate}/gu, '') : part,
  );
}
