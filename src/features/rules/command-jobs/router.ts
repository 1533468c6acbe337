import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  can,
  cursorPaging,
  Id,
  type Procedures,
  period,
  procedureWith,
  type Variant,
} from '../../../platform/procedure/index.js';
import { CommandParams, isDestructiveCommand } from '../../../tesla/commands/index.js';
import { group, vehicle, vehicleIdOf } from '../../accounts/index.js';
import { IdempotencyKey, IdOrVin, idempotencyKeyOf, variantsByCommand } from '../../connection/index.js';
import { QueueStatus } from '../command-queue/command-action.js';
import type { Needs } from '../needs.js';
import type { CommandJobs } from './jobs.js';
import { CommandJob, CommandJobResult, commandJob, Receipt } from './schema.js';

const procedure = procedureWith({ tag: 'Commands' });
const ByJob = z.object({ job_id: Id });

async function targetOf(
  needs: Needs<'registry'>,
  groupId?: number,
  named?: (string | number)[],
): Promise<number | number[]> {
  if (groupId !== undefined && !named) return groupId;
  if (groupId !== undefined || !named) throw badRequest('Send either group_id or vehicle_ids.');
  const ids = new Set<number>();
  for (const one of named) ids.add((await vehicleIdOf(needs, one)) ?? vehicle.missing());
  return [...ids].sort((a, b) => a - b);
}

/** Such as `fleetCommandSetChargeLimit(groupId: 1, percent: 80)`. */
function variants(): Variant[] {
  const common = {
    group_id: Id.optional(),
    vehicle_ids: z.array(Id).optional().describe('In place of `groupId`'),
    wake: z.boolean().optional().describe('Wake each sleeping car and wait for it first'),
    dry_run: z.boolean().optional().describe('Check and estimate, and send nothing'),
    idempotency_key: IdempotencyKey.optional().describe('A repeat with the same key starts no second job'),
  };
  return variantsByCommand('fleet_command', 'many vehicles, as a job', common, (values) => values);
}

export const commandJobsRouter = (needs: Needs<'registry'>, jobs: CommandJobs): Procedures => ({
  create: procedure({
    summary: 'Send a command to a group or a list of vehicles',
    description: 'It answers at once with a job, which sends to each car in turn, within the rate limits.',
    route: 'POST /command-jobs',
    status: 202,
    access: can.command(group, { ...vehicle, param: 'vehicle_ids' }),
    destructive: ({ command, dry_run }) => dry_run !== true && isDestructiveCommand(command),
    audited: ['command', 'wake', 'dry_run'],
    errors: [409, 422],
    variants,
  })
    .input(
      z.object({
        group_id: Id.optional(),
        vehicle_ids: z
          .array(IdOrVin)
          .min(1)
          .max(5000)
          .optional()
          .describe('In place of `group_id`: ids or VINs'),
        command: z.string().describe('A name from `GET /commands`'),
        params: CommandParams.nullish(),
        wake: z.boolean().default(false).describe('Wake each sleeping car and wait for it first'),
        dry_run: z.boolean().default(false).describe('Check and estimate, and send nothing'),
        idempotency_key: IdempotencyKey.optional().describe('In place of the `Idempotency-Key` header'),
      }),
    )
    .output(Receipt)
    .mutation(async ({ ctx, input: { group_id, vehicle_ids, idempotency_key, ...order } }) =>
      jobs.start(ctx.caller, {
        ...order,
        target: await targetOf(needs, group_id, vehicle_ids),
        idempotencyKey: idempotencyKeyOf(ctx.request, idempotency_key),
      }),
    ),

  list: procedure({
    summary: 'List your command jobs, newest first',
    route: 'GET /command-jobs',
    access: can.read(),
    paged: true,
  })
    .input(z.object({ ...cursorPaging(), ...period }))
    .output(z.array(CommandJob))
    .query(({ ctx, input }) => jobs.list(ctx, input)),

  get: procedure({
    summary: 'Get a command job',
    route: 'GET /command-jobs/{job_id}',
    relations: [{ on: 'CommandJobResult', field: 'job', args: { job_id: 'job_id' } }],
    access: can.read(commandJob),
    graphql: 'commandJob',
  })
    .input(ByJob)
    .output(CommandJob)
    .query(({ ctx, input }) => jobs.get(ctx.caller, input.job_id)),

  results: procedure({
    summary: "List a command job's result for each vehicle",
    route: 'GET /command-jobs/{job_id}/results',
    access: can.read(commandJob),
    paged: true,
    relations: [{ on: 'CommandJob', field: 'results', args: { job_id: 'id' } }],
  })
    .input(ByJob.extend({ status: QueueStatus.optional(), ...cursorPaging() }))
    .output(z.array(CommandJobResult))
    .query(({ ctx, input }) => jobs.results(ctx, input)),

  cancel: procedure({
    summary: 'Cancel what a command job has not yet sent',
    route: 'POST /command-jobs/{job_id}/cancel',
    access: can.command(commandJob),
  })
    .input(ByJob)
    .output(CommandJob)
    .mutation(({ ctx, input }) => jobs.cancel(ctx.caller, input.job_id)),
});
