import { AppError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { toAppError } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import type { QueueStatus } from '../automations/schema.js';
import type { CommandAction } from './command-action.js';

/** How long after its trigger an action may still start. */
export const EXPIRY: Micros = 2 * MINUTE;
const COMMANDS_PER_HOUR = 20;
const COMMANDS_PER_DAY = 100;
/** Longer than any wake and send, so whoever claimed the command has died. */
const ABANDONED: Micros = 10 * MINUTE;
const RETRY: Micros = 10 * SECOND;
const CARS_AT_ONCE = 50;

export interface QueuedCommand extends CommandAction {
  ownerId: number;
  vehicleId: number;
  /** Such as `rule:7`. The caps count by it. */
  origin: string;
  at: Micros;
  runId?: number;
}

interface Row {
  id: number;
  owner_id: number;
  vehicle_id: number;
  origin: string;
  command: string;
  params: string | null;
  attempts: number;
  triggered_at: string;
}

type Verdict = { status: QueueStatus; error?: string; wait?: Micros };
type Parts = Pick<
  Services,
  'db' | 'clock' | 'log' | 'secrets' | 'directory' | 'settings' | 'commands' | 'installId'
>;

/** Commands that nobody waits for. Each car gets its own in order, and no car waits for another. */
export class CommandQueue {
  private readonly sending = new Set<Promise<void>>();
  /** Call it after the commit that queued something. Without it, the next poll finds the work. */
  wake: () => void = () => {};

  constructor(private readonly parts: Parts) {}

  async queueCommand(tx: Sql, order: QueuedCommand): Promise<void> {
    const { origin, vehicleId, at } = order;
    const [{ hour, day }] = (await tx.query(
      `select count(*) filter (where triggered_at > $3) as hour, count(*) as day from command_queue
       where origin = $1 and vehicle_id = $2 and triggered_at > $4 and (attempts > 0 or status in ('pending', 'sending'))`,
      [origin, vehicleId, formatTimestamp(at - HOUR), formatTimestamp(at - DAY)],
    )) as [{ hour: number; day: number }];
    const outcome =
      hour >= COMMANDS_PER_HOUR || day >= COMMANDS_PER_DAY
        ? ['capped', null, `Over ${COMMANDS_PER_HOUR} commands an hour or ${COMMANDS_PER_DAY} a day.`]
        : ['pending', this.parts.secrets.seal(JSON.stringify(order.params ?? {})), null];
    await tx.query(
      `insert into command_queue (owner_id, vehicle_id, run_id, origin, command, triggered_at, due_at, status, params, error)
       values ($1, $2, $3, $4, $5, $6, $6, $7, $8, $9)`,
      [order.ownerId, vehicleId, order.runId, origin, order.command, formatTimestamp(at), ...outcome],
    );
  }

  /** Withdraws what an origin has queued and not yet sent. */
  async cancel(tx: Sql, origin: string): Promise<void> {
    await tx.query(
      `update command_queue set status = 'cancelled', params = null where origin = $1 and status = 'pending'`,
      [origin],
    );
  }

  /** Starts the first command of each car, without waiting for the answers. */
  async dispatch(): Promise<void> {
    const { db, clock, log } = this.parts;
    const claimed = await db.query<Row>(
      `with abandoned as (
         update command_queue set status = 'unknown', params = null, error = 'The server stopped while sending it.'
         where status = 'sending' and due_at < $2
       ), heads as (
         select distinct on (vehicle_id) id, status, due_at, attempts from command_queue
         where status in ('pending', 'sending') order by vehicle_id, status = 'sending' desc, id
       )
       update command_queue set status = 'sending', due_at = $1
       where status = 'pending'
         and id in (select id from heads where status = 'pending' and (attempts = 0 or due_at <= $1) order by id limit $3)
         and (attempts = 0 or due_at <= $1)
       returning *`,
      [
        formatTimestamp(clock.now()),
        formatTimestamp(clock.now() - ABANDONED),
        CARS_AT_ONCE - this.sending.size,
      ],
    );
    for (const row of claimed) {
      const work: Promise<void> = this.settle(row)
        .catch((err: unknown) => log.error({ err, id: row.id }, 'A queued command was not settled'))
        .finally(() => {
          this.sending.delete(work);
          this.wake();
        });
      this.sending.add(work);
    }
  }

  /** Waits for the commands that are under way. */
  async drain(): Promise<void> {
    await Promise.all(this.sending);
  }

  private async settle(row: Row): Promise<void> {
    const { status, error, wait = 0 } = await this.attempt(row).catch(verdictOn);
    await this.parts.db.query(
      `update command_queue set status = $2, error = coalesce($3, case when $2 = 'expired' then error end), due_at = $4,
         attempts = attempts + ($2 not in ('expired', 'suspended'))::int, params = case when $2 = 'pending' then params end
       where id = $1`,
      [
        row.id,
        status,
        error,
        formatTimestamp(Math.min(this.parts.clock.now() + wait, toMicros(row.triggered_at) + EXPIRY)),
      ],
    );
  }

  private async attempt(row: Row): Promise<Verdict> {
    const { clock, settings, directory, commands, secrets } = this.parts;
    if (clock.now() >= toMicros(row.triggered_at) + EXPIRY) return { status: 'expired' };
    if ((await settings.install()).suspended) return { status: 'suspended' };
    if (row.params === null)
      return { status: 'failed', error: 'Its parameters were lost with the encryption key.' };
    const caller = await directory.callerFor(row.owner_id);
    if (!caller) throw forbidden('Its owner is gone.');
    await commands.send({
      caller,
      vehicleId: row.vehicle_id,
      command: row.command,
      params: JSON.parse(secrets.open(row.params)),
      wake: true,
      // A key replays its first outcome, so a retry of what did not run needs its own.
      idempotencyKey: `queue:${this.parts.installId}:${row.id}:${row.attempts}`,
      source: row.origin,
    });
    return { status: 'succeeded' };
  }
}

/** Only what certainly did not run is tried again. */
function verdictOn(thrown: unknown): Verdict {
  const { status, message: error, details, retryAfterSeconds = 0 } = toAppError(thrown);
  const mayHaveRun = (details as { may_have_run?: boolean } | undefined)?.may_have_run;
  if (mayHaveRun || !(thrown instanceof AppError)) return { status: 'unknown', error };
  if (status !== 429 && status !== 503) return { status: 'failed', error };
  return { status: 'pending', error, wait: Math.max(RETRY, retryAfterSeconds * SECOND) };
}
