import { createHash } from 'node:crypto';
import { badRequest, defineError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import { defined, type Where } from '../../../platform/database/index.js';
import {
  type Caller,
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  visibleVehicleIds,
  within,
} from '../../../platform/procedure/index.js';
import { masked, parseCommand } from '../../../tesla/commands/index.js';
import { keyReused } from '../../connection/index.js';
import { QueueStatus } from '../command-queue/command-action.js';
import { waitBehind } from '../command-queue/pace.js';
import { type CommandQueue, jobOrigin } from '../command-queue/queue.js';
import { CommandJobEntity, QueuedCommandEntity, type CommandJobRow as Row } from '../entities.js';
import type { Needs } from '../needs.js';
import { tallyCommands } from '../rules.sql.js';
import { estimate } from './estimate.js';
import { type CommandJob, type CommandJobResult, type Counts, commandJob, type Receipt } from './schema.js';

const overBudget = defineError(
  'OVER_BUDGET',
  409,
  'The job would cost more than is left of the monthly budget. An admin can raise it in Settings.',
);

/** How long a job lasts beyond its last car's expected turn. Nobody expects a car to unlock hours later. */
const GRACE: Micros = 15 * MINUTE;
const NEWEST_FIRST = listOrder('command_jobs', { id: 'int desc' });
const BY_VEHICLE = listOrder('command_job_results', { vehicle_id: 'int asc' });

interface JobRequest {
  /** A group's id, or those of vehicles. */
  target: number | number[];
  command: string;
  params?: unknown;
  wake: boolean;
  dry_run: boolean;
  idempotencyKey: string | undefined;
}

const noCounts = (): Counts => Object.fromEntries(QueueStatus.options.map((status) => [status, 0])) as Counts;

/** A key for some cars sees only the jobs that it started. */
function seenBy({ userId, key }: Caller): { owner_id: number; api_key_id?: number } {
  return key?.vehicleIds ? { owner_id: userId, api_key_id: key.id } : { owner_id: userId };
}

function statusOf({ pending, sending, cancelled }: Counts): CommandJob['status'] {
  if (pending + sending > 0) return 'running';
  return cancelled > 0 ? 'cancelled' : 'finished';
}

/** One command for many cars. A job only gathers rows of the command queue, which sends them. */
export class CommandJobs {
  constructor(
    private readonly needs: Needs<'db' | 'clock' | 'config' | 'directory' | 'registry' | 'fleet' | 'usage'>,
    private readonly queue: CommandQueue,
  ) {}

  async start(caller: Caller, request: JobRequest): Promise<Receipt> {
    const { db, clock } = this.needs;
    const { target, wake, dry_run, idempotencyKey: idempotency_key } = request;
    const owner_id = caller.userId;
    const parsed = parseCommand(request.command, request.params);
    const order = { command: parsed.name, params: masked(parsed.body), wake };
    const digest = createHash('sha256')
      .update(JSON.stringify([target, order]))
      .digest('hex');
    if (idempotency_key !== undefined && !dry_run) {
      const earlier = await db.em().findOne(CommandJobEntity, { owner_id, idempotency_key });
      if (earlier && earlier.digest !== digest) throw keyReused();
      if (earlier) return { ...(await this.describeOne(earlier)), dry_run };
    }

    const vehicleIds = await this.carsOf(caller, target);
    const total = vehicleIds.length;
    const ahead = await db
      .em()
      .count(QueuedCommandEntity, { owner_id, job_id: { $ne: null }, status: ['pending', 'sending'] });
    const wait = waitBehind(this.needs, ahead + total - 1);
    const now = clock.now();
    const plan = {
      ...order,
      group_id: Array.isArray(target) ? null : target,
      estimate: await estimate(this.needs, parsed, { vehicleIds, wake, wait }),
      created_at: formatTimestamp(now),
      expires_at: formatTimestamp(now + wait + GRACE),
    };
    if (dry_run) return { ...plan, id: null, status: null, total, counts: noCounts(), dry_run };
    if (!plan.estimate.within_budget) throw overBudget(undefined, { details: { estimate: plan.estimate } });

    const job = await db.transaction(async (tx) => {
      const row = await tx.insertIfNew(CommandJobEntity, {
        ...plan,
        owner_id,
        api_key_id: caller.key?.id,
        idempotency_key,
        digest,
      });
      if (row) await this.queue.queueJob(tx, row, request.params, vehicleIds, ahead);
      return row;
    });
    // Without a job, a call with the same key came in between.
    return job ? { ...(await this.describeOne(job)), dry_run } : this.start(caller, request);
  }

  async get(caller: Caller, id: number): Promise<CommandJob> {
    return this.describeOne(await this.load(caller, id));
  }

  async list(ctx: PageContext & { caller: Caller }, input: PageInput & Period): Promise<CommandJob[]> {
    const where: Where<Row> = defined({ ...seenBy(ctx.caller), created_at: within(input) });
    return this.describe(
      await findPage(ctx, NEWEST_FIRST, input, { db: this.needs.db, entity: CommandJobEntity, where }),
    );
  }

  async results(
    ctx: PageContext & { caller: Caller },
    input: PageInput & { job_id: number; status?: QueueStatus | undefined },
  ): Promise<CommandJobResult[]> {
    const { db, registry } = this.needs;
    const { id: job_id } = await this.load(ctx.caller, input.job_id);
    const where = defined({
      job_id,
      status: input.status,
      vehicle_id: visibleVehicleIds(ctx.caller) ?? undefined,
    });
    const rows = await findPage(ctx, BY_VEHICLE, input, { db, entity: QueuedCommandEntity, where });
    return Promise.all(
      rows.map(async (row) => ({ ...row, job_id, vin: (await registry.vinOf(row.vehicle_id)) ?? null })),
    );
  }

  async cancel(caller: Caller, id: number): Promise<CommandJob> {
    const { db, clock } = this.needs;
    const job = await this.load(caller, id);
    await db.transaction(async (tx) => {
      // The mark stops a command that is on its way now from being tried again.
      await tx.update(
        CommandJobEntity,
        { id, cancelled_at: null },
        { cancelled_at: formatTimestamp(clock.now()) },
      );
      await this.queue.cancel(tx, jobOrigin(id));
    });
    return this.describeOne(job);
  }

  private async carsOf(caller: Caller, target: JobRequest['target']): Promise<number[]> {
    const { directory } = this.needs;
    const ids = Array.isArray(target) ? target : await directory.membersOf(target);
    if (ids.length === 0) throw badRequest('group_id: The group has no vehicles');
    for (const id of ids) await directory.assertMay(caller, id, 'driver');
    return ids;
  }

  private async load(caller: Caller, id: number): Promise<Row> {
    return (
      (await this.needs.db.em().findOne(CommandJobEntity, { ...seenBy(caller), id })) ?? commandJob.missing()
    );
  }

  private async describeOne(row: Row): Promise<CommandJob> {
    return (await this.describe([row]))[0] ?? commandJob.missing();
  }

  private async describe(rows: Row[]): Promise<CommandJob[]> {
    const tallies = await tallyCommands(
      this.needs.db,
      rows.map(({ id }) => id),
    );
    return rows.map((row) => {
      const own = tallies.filter(({ job_id }) => job_id === row.id);
      const counts = noCounts();
      for (const { status, count } of own) counts[status] = count;
      return {
        ...row,
        counts,
        status: statusOf(counts),
        total: own.reduce((sum, { count }) => sum + count, 0),
      };
    });
  }
}
