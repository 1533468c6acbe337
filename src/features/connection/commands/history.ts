import { isDeepStrictEqual } from 'node:util';
import { formatTimestamp, MINUTE, toMicros } from '../../../domain/time.js';
import { defined, type RowOf, type Sql, type Where } from '../../../platform/database/index.js';
import {
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { CommandEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { inProgress, keyReused } from './errors.js';
import type { CommandRecord, CommandStatus } from './schema.js';

/** Longer than any wake and send: a command still pending then was cut off with its process. */
const ABANDONED_AFTER = 10 * MINUTE;

const ORDER = listOrder('commands', { created_at: 'time desc', id: 'int desc' });

type Command = RowOf<typeof CommandEntity>;
export type Outcome = Pick<Command, 'status' | 'response' | 'error'>;
type NewCommand = Omit<Command, keyof Outcome | 'id' | 'created_at' | 'finished_at'>;

interface HistoryQuery extends Period, PageInput {
  command?: string | undefined;
  status?: CommandStatus | undefined;
}

/** The record of commands, whose rows are also the claims on idempotency keys. */
export class CommandHistory {
  constructor(private readonly needs: Needs<'db' | 'clock'>) {}

  /** The id of a new pending row, or the outcome of the command that holds the key. */
  async claim(entry: NewCommand): Promise<number | Outcome> {
    const earlier = await this.outcomeUnderKey(entry);
    if (earlier) return earlier;
    const { db, clock } = this.needs;
    const created_at = formatTimestamp(clock.now());
    const row = await db.insertIfNew(CommandEntity, {
      ...entry,
      status: 'pending',
      response: null,
      created_at,
    });
    return row ? row.id : this.claim(entry);
  }

  async finish(id: number, outcome: Outcome): Promise<void> {
    const { db, clock } = this.needs;
    await db.update(
      CommandEntity,
      { id },
      { ...storable(outcome), finished_at: formatTimestamp(clock.now()) },
    );
  }

  async list(vehicleIds: number[] | null, query: HistoryQuery, ctx: PageContext): Promise<CommandRecord[]> {
    const { command, status } = query;
    const filter = defined({ vehicle_id: vehicleIds ?? undefined, command, created_at: within(query) });
    const where = { $and: [filter, this.having(status)] };
    const rows = await findPage(ctx, ORDER, query, { db: this.needs.db, entity: CommandEntity, where });
    return rows.map((row) => ({
      ...row,
      status: this.statusOf(row),
      error_code: row.error?.code ?? null,
      error: row.error?.message ?? null,
    }));
  }

  private async outcomeUnderKey(entry: NewCommand): Promise<Outcome | null> {
    const { user_id, idempotency_key } = entry;
    if (idempotency_key === null) return null;
    const rows = await this.needs.db
      .em()
      .find(CommandEntity, { user_id, idempotency_key }, { orderBy: { id: 'desc' } });
    const earlier = rows.find(({ status }) => status !== 'failed') ?? rows[0];
    if (!earlier) return null;
    if (!isDeepStrictEqual(identityOf(earlier), storable(identityOf(entry)))) throw keyReused();
    const status = this.statusOf(earlier);
    if (status === 'pending') throw inProgress(undefined, { retryAfterSeconds: 2 });
    return status === 'failed' ? null : { ...earlier, status };
  }

  private statusOf({ status, created_at }: Command): CommandStatus {
    const abandoned = toMicros(created_at) < this.needs.clock.now() - ABANDONED_AFTER;
    return status === 'pending' && abandoned ? 'unknown' : status;
  }

  /** The rows for which `statusOf` gives this. */
  private having(status: CommandStatus | undefined): Where<Command> {
    const cutoff = formatTimestamp(this.needs.clock.now() - ABANDONED_AFTER);
    if (status === 'pending') return { status, created_at: { $gte: cutoff } };
    if (status === 'unknown')
      return { $or: [{ status }, { status: 'pending', created_at: { $lt: cutoff } }] };
    return defined({ status });
  }
}

/** In a restore: what was being sent when the backup was made may have run. */
export async function abandonPendingCommands(tx: Sql): Promise<void> {
  await tx.update(CommandEntity, { status: 'pending' }, { status: 'unknown' });
}

function identityOf({ vehicle_id, command, params, wake }: NewCommand): unknown[] {
  return [vehicle_id, command, params, wake];
}

/** As jsonb holds it: without NUL or half of a surrogate pair, which Tesla's text is not checked for. */
function storable<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? part.replace(/[\0\p{Surrogate}]/gu, '') : part,
  );
}
