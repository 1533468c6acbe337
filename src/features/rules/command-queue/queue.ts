import { AppError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import { type Caller, toAppError } from '../../../platform/procedure/index.js';
import { ApiKeyEntity } from '../../accounts/index.js';
import { mayHaveRun, PRICES } from '../../connection/index.js';
import { failureOf, reportFailure } from '../automations/failures.js';
import {
  CommandJobEntity,
  type CommandJobRow as Job,
  QueuedCommandEntity,
  type QueuedCommandRow as Row,
} from '../entities.js';
import type { Needs } from '../needs.js';
import type { CommandAction, QueueStatus } from './command-action.js';
import { takeTurn, WAKES, waitBehind } from './pace.js';

/** How long after its trigger an action may still start. */
export const EXPIRY: Micros = 2 * MINUTE;
const COMMANDS_PER_HOUR = 20;
const COMMANDS_PER_DAY = 100;
const OVER_CAP = `Over ${COMMANDS_PER_HOUR} commands an hour or ${COMMANDS_PER_DAY} a day.`;
const RETRY: Micros = 10 * SECOND;
const UNSETTLED: QueueStatus[] = ['pending', 'sending'];

export const jobOrigin = (id: number): string => `job:${id}`;

interface QueuedCommand extends CommandAction {
  ownerId: number;
  vehicleId: number;
  /** Such as `rule:7`. The caps count by it. */
  origin: string;
  at: Micros;
  runId?: number;
}

type Verdict = {
  status: QueueStatus;
  error?: string | null;
  error_code?: string | null;
  wait?: Micros;
  tried?: true;
};
type QueueNeeds = Needs<
  | 'db'
  | 'clock'
  | 'queue'
  | 'secrets'
  | 'directory'
  | 'settings'
  | 'commands'
  | 'installId'
  | 'config'
  | 'usage'
  | 'outbox'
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
    const queued = await tx.insert(
      QueuedCommandEntity,
      capped ? { ...row, status: 'capped', error: OVER_CAP } : { ...row, params },
    );
    if (capped) await this.report(tx, queued);
    else await this.needs.queue.add(tx, 'commands', [vehicle_id]);
  }

  /** `ahead` is how many commands of the user's earlier jobs are still waiting. */
  async queueJob(tx: Sql, job: Job, given: unknown, vehicleIds: number[], ahead: number): Promise<void> {
    const { id: job_id, owner_id, command, created_at: triggered_at } = job;
    const params = this.needs.secrets.seal(JSON.stringify(given ?? {}));
    const shared = { job_id, owner_id, command, params, origin: jobOrigin(job_id), triggered_at };
    const rows = vehicleIds.map((vehicle_id, index) => ({
      ...shared,
      vehicle_id,
      due_at: formatTimestamp(toMicros(triggered_at) + waitBehind(this.needs, ahead + index)),
    }));
    await tx.em().insertMany(QueuedCommandEntity, rows);
    await this.needs.queue.add(tx, 'commands', vehicleIds);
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
    await this.conclude({ vehicle_id, status: 'sending' }, { status: 'unknown', error });
    const pending = { vehicle_id, status: 'pending' } as const;
    while (!signal.aborted) {
      const heads = await this.headsOf(vehicle_id);
      if (heads.length === 0) return;
      const row = heads.find((head) => dueAt(head) <= clock.now());
      if (!row) return Math.min(...heads.map(dueAt));
      const { id, attempts, job_id } = row;
      const job = job_id === null ? null : await db.em().findOne(CommandJobEntity, job_id);
      const expiry = job ? toMicros(job.expires_at) : toMicros(row.triggered_at) + EXPIRY;
      const wait = job && clock.now() < expiry ? await takeTurn(this.needs, row) : 0;
      const next =
        wait > 0
          ? { due_at: formatTimestamp(Math.min(clock.now() + wait, expiry)) }
          : { status: 'sending' as const };
      const won = await db.em().nativeUpdate(QueuedCommandEntity, { ...pending, id, attempts }, next);
      if (won > 0 && wait === 0)
        await this.record(row, expiry, await this.attempt(row, job, expiry).catch(verdictOn));
    }
  }

  /** Jobs have a line of their own, since a rule's command would expire behind one that awaits its turn. */
  private async headsOf(vehicle_id: number): Promise<Row[]> {
    const first = (job_id: null | { $ne: null }): Promise<Row | null> =>
      this.needs.db
        .em()
        .findOne(QueuedCommandEntity, { vehicle_id, status: 'pending', job_id }, { orderBy: { id: 'asc' } });
    return [await first(null), await first({ $ne: null })].filter((row) => row !== null);
  }

  private async record(row: Row, expiry: Micros, verdict: Verdict): Promise<void> {
    const { clock } = this.needs;
    const { status, error = null, error_code = null, wait = 0, tried } = verdict;
    const attempts = tried ? row.attempts + 1 : row.attempts;
    // A row holds only its last turn, so a job's command takes at most one a minute.
    const pause = row.job_id === null ? wait : Math.max(wait, MINUTE);
    const due_at = formatTimestamp(Math.min(clock.now() + pause, expiry));
    const params = status === 'pending' ? row.params : null;
    // What a new holder or a restore has settled meanwhile must not come back to be sent again.
    await this.conclude(
      { id: row.id, status: 'sending' },
      { status, error, error_code, attempts, due_at, params },
    );
  }

  private conclude(where: Where<Row>, outcome: Partial<Row>): Promise<void> {
    return this.needs.db.transaction(async (tx) => {
      for (const row of await settle(tx, where, outcome)) await this.report(tx, row);
    });
  }

  private async report(tx: Sql, row: Row): Promise<void> {
    const failure = failureOf(row);
    if (failure && row.run_id !== null) await reportFailure(this.needs, tx, row.run_id, failure);
  }

  private async attempt(row: Row, job: Job | null, expiry: Micros): Promise<Verdict> {
    const { clock, settings, commands, secrets } = this.needs;
    if (job?.cancelled_at) return { status: 'cancelled' };
    if (clock.now() >= expiry) return { status: 'expired', error: row.error, error_code: row.error_code };
    if ((await settings.install()).suspended) return { status: 'suspended' };
    if (job && !(await this.affordable(row)))
      return { status: 'capped', error: 'The monthly budget is spent.', error_code: 'OVER_BUDGET' };
    if (row.params === null)
      return { status: 'failed', error: 'Its parameters were lost with the encryption key.', tried: true };
    await commands.send({
      caller: await this.senderOf(row.owner_id, job?.api_key_id ?? null),
      vehicleId: row.vehicle_id,
      command: row.command,
      params: JSON.parse(secrets.open(row.params)),
      wake: job?.wake ?? true,
      // A key replays its first outcome, so a retry of what did not run needs its own.
      idempotencyKey: `queue:${this.needs.installId}:${row.id}:${row.attempts}`,
      source: row.origin,
    });
    return { status: 'succeeded', tried: true };
  }

  private async affordable({ command }: Row): Promise<boolean> {
    const { spentUsd, budgetUsd } = await this.needs.usage.month();
    return spentUsd + PRICES[WAKES.includes(command) ? 'wake' : 'command'] <= budgetUsd;
  }

  /** The user as they are now, and their API key as it is now. */
  private async senderOf(userId: number, keyId: number | null): Promise<Caller> {
    const { db, clock, directory } = this.needs;
    const caller = await directory.callerFor(userId);
    if (!caller) throw forbidden('Its owner is gone.');
    if (keyId === null) return caller;
    const key = await db.em().findOne(ApiKeyEntity, { id: keyId, revoked_at: null });
    if (!key || (key.expires_at && toMicros(key.expires_at) <= clock.now()))
      throw forbidden('The API key that started the job is no longer valid.');
    return { ...caller, key: { id: keyId, userId, scopes: key.scopes, vehicleIds: key.vehicle_ids } };
  }
}

function dueAt({ attempts, job_id, due_at }: Row): Micros {
  return attempts > 0 || job_id !== null ? toMicros(due_at) : 0;
}

/** The parameters may hold a PIN, so they go unless they are given again. */
function settle(sql: Sql, where: Where<Row>, outcome: Partial<Row>): Promise<Row[]> {
  return sql.update(QueuedCommandEntity, where, { params: null, ...outcome });
}

/** Only what certainly did not run is tried again. */
function verdictOn(thrown: unknown): Verdict {
  const { status, code, message: error, details, retryAfterSeconds = 0 } = toAppError(thrown);
  const tried = { error, error_code: code, tried: true } as const;
  if (mayHaveRun({ details }) || !(thrown instanceof AppError)) return { status: 'unknown', ...tried };
  if (status !== 429 && status !== 503) return { status: 'failed', ...tried };
  return { status: 'pending', ...tried, wait: Math.max(RETRY, retryAfterSeconds * SECOND) };
}
