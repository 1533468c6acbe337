import { AppError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import { toAppError } from '../../../platform/procedure/index.js';
import { QueuedCommandEntity, type QueuedCommandRow as Row } from '../entities.js';
import type { Needs } from '../needs.js';
import type { CommandAction, QueueStatus } from './command-action.js';

/** How long after its trigger an action may still start. */
export const EXPIRY: Micros = 2 * MINUTE;
const COMMANDS_PER_HOUR = 20;
const COMMANDS_PER_DAY = 100;
const OVER_CAP = `Over ${COMMANDS_PER_HOUR} commands an hour or ${COMMANDS_PER_DAY} a day.`;
const RETRY: Micros = 10 * SECOND;
const UNSETTLED: QueueStatus[] = ['pending', 'sending'];

interface QueuedCommand extends CommandAction {
  ownerId: number;
  vehicleId: number;
  /** Such as `rule:7`. The caps count by it. */
  origin: string;
  at: Micros;
  runId?: number;
}

type Verdict = { status: QueueStatus; error?: string | null; wait?: Micros };
type QueueNeeds = Needs<
  'db' | 'clock' | 'queue' | 'secrets' | 'directory' | 'settings' | 'commands' | 'installId'
>;

/** Commands that nobody waits for. Each car gets its own in order, and no car waits for another. */
export class CommandQueue {
  constructor(private readonly needs: QueueNeeds) {}

  async queueCommand(tx: Sql, order: QueuedCommand): Promise<void> {
    const { ownerId: owner_id, vehicleId: vehicle_id, runId: run_id, origin, command, at } = order;
    const countIn = (span: Micros): Promise<number> =>
      tx.em().count(QueuedCommandEntity, {
        origin,
        vehicle_id,
        triggered_at: { $gt: formatTimestamp(at - span) },
        $or: [{ attempts: { $gt: 0 } }, { status: UNSETTLED }],
      });
    const capped = (await countIn(HOUR)) >= COMMANDS_PER_HOUR || (await countIn(DAY)) >= COMMANDS_PER_DAY;
    const params = this.needs.secrets.seal(JSON.stringify(order.params ?? {}));
    const due_at = formatTimestamp(at);
    const row = { owner_id, vehicle_id, run_id, origin, command, triggered_at: due_at, due_at };
    await tx.insert(
      QueuedCommandEntity,
      capped ? { ...row, status: 'capped', error: OVER_CAP } : { ...row, params },
    );
    if (!capped) await this.needs.queue.add(tx, 'commands', [vehicle_id]);
  }

  /** Withdraws what an origin has queued and not yet sent. */
  async cancel(tx: Sql, origin: string): Promise<void> {
    const rows = await settle(tx, { origin, status: 'pending' }, { status: 'cancelled' });
    const vehicleIds = rows.map(({ vehicle_id }) => vehicle_id);
    // Other commands may be waiting behind these.
    await this.needs.queue.add(tx, 'commands', vehicleIds);
  }

  async cancelAll(tx: Sql, error: string): Promise<void> {
    await settle(tx, { status: UNSETTLED }, { status: 'cancelled', error });
  }

  /** Sends a car's commands. When the first must wait, it gives the time to come back. */
  async sendDue(vehicle_id: number, signal: AbortSignal): Promise<Micros | undefined> {
    const { db, clock } = this.needs;
    // Only the holder of the car's job sends, so this was left by an earlier one, and may have run.
    const error = 'The server stopped while sending it.';
    await settle(db, { vehicle_id, status: 'sending' }, { status: 'unknown', error });
    const pending = { vehicle_id, status: 'pending' } as const;
    while (!signal.aborted) {
      const row = await db.em().findOne(QueuedCommandEntity, pending, { orderBy: { id: 'asc' } });
      if (!row) return;
      const { id, attempts, due_at } = row;
      if (attempts > 0 && toMicros(due_at) > clock.now()) return toMicros(due_at);
      const won = await db
        .em()
        .nativeUpdate(QueuedCommandEntity, { ...pending, id, attempts }, { status: 'sending' });
      if (won > 0) await this.record(row, await this.attempt(row).catch(verdictOn));
    }
  }

  private async record(row: Row, { status, error = null, wait = 0 }: Verdict): Promise<void> {
    const { db, clock } = this.needs;
    const attempts = status === 'expired' || status === 'suspended' ? row.attempts : row.attempts + 1;
    const due_at = formatTimestamp(Math.min(clock.now() + wait, toMicros(row.triggered_at) + EXPIRY));
    const params = status === 'pending' ? row.params : null;
    // What a new holder or a restore has settled meanwhile must not come back to be sent again.
    await settle(db, { id: row.id, status: 'sending' }, { status, error, attempts, due_at, params });
  }

  private async attempt(row: Row): Promise<Verdict> {
    const { clock, settings, directory, commands, secrets } = this.needs;
    if (clock.now() >= toMicros(row.triggered_at) + EXPIRY) return { status: 'expired', error: row.error };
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
      idempotencyKey: `queue:${this.needs.installId}:${row.id}:${row.attempts}`,
      source: row.origin,
    });
    return { status: 'succeeded' };
  }
}

/** The parameters may hold a PIN, so they go unless they are given again. */
function settle(sql: Sql, where: Where<Row>, outcome: Partial<Row>): Promise<Row[]> {
  return sql.update(QueuedCommandEntity, where, { params: null, ...outcome });
}

/** Only what certainly did not run is tried again. */
function verdictOn(thrown: unknown): Verdict {
  const { status, message: error, details, retryAfterSeconds = 0 } = toAppError(thrown);
  const mayHaveRun = (details as { may_have_run?: boolean } | undefined)?.may_have_run;
  if (mayHaveRun || !(thrown instanceof AppError)) return { status: 'unknown', error };
  if (status !== 429 && status !== 503) return { status: 'failed', error };
  return { status: 'pending', error, wait: Math.max(RETRY, retryAfterSeconds * SECOND) };
}
