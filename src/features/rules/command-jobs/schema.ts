import { z } from 'zod';
import { defineResource, Id, type Resource, Timestamp } from '../../../platform/procedure/index.js';
import { CommandParams } from '../../../tesla/commands/index.js';
import { QueueStatus } from '../command-queue/command-action.js';

export const commandJob: Resource = defineResource({ name: 'command_job', param: 'job_id', owner: 'user' });

export const Estimate = z
  .object({
    commands: z.int32(),
    wakes: z.int32().describe('One for each car that is not known to be awake, if the job wakes cars'),
    data_requests: z.int32().describe('Some commands first ask the car for its state'),
    cost_usd: z.number(),
    max_cost_usd: z.number().describe('If every car has to be woken'),
    budget_left_usd: z.number().describe("Of the install's monthly budget, before this job"),
    within_budget: z.boolean().describe('If not, the job is refused'),
    wait_s: z.int32().describe("About how long until the last car's turn"),
  })
  .meta({
    id: 'CommandJobEstimate',
    description: 'What Tesla is expected to bill for a job, as of its start',
  });
export type Estimate = z.infer<typeof Estimate>;

const Counts = z
  .object(
    Object.fromEntries(QueueStatus.options.map((status) => [status, z.int32()])) as Record<
      QueueStatus,
      z.ZodInt32
    >,
  )
  .meta({ id: 'CommandJobCounts', description: "How many of a job's cars have each status" });
export type Counts = z.infer<typeof Counts>;

export const CommandJob = z
  .object({
    id: Id,
    group_id: Id.nullable(),
    command: z.string(),
    params: CommandParams.describe("Under the vendor's names, with PINs masked"),
    wake: z.boolean(),
    status: z.enum(['running', 'finished', 'cancelled']).meta({
      id: 'CommandJobStatus',
      description: '`finished` says that every car has a result, good or bad',
    }),
    total: z.int32().describe('The number of cars'),
    counts: Counts,
    estimate: Estimate.nullable(),
    created_at: Timestamp,
    expires_at: Timestamp.describe('Nothing is sent after this'),
  })
  .meta({ id: 'CommandJob', description: 'One command for many vehicles' });
export type CommandJob = z.infer<typeof CommandJob>;

export const Receipt = CommandJob.extend({
  id: Id.nullable().describe('Null in a dry run'),
  status: CommandJob.shape.status.nullable().describe('Null in a dry run'),
  dry_run: z.boolean(),
}).meta({ id: 'CommandJobReceipt', description: 'The job that a call started, or would start' });
export type Receipt = z.infer<typeof Receipt>;

export const CommandJobResult = z
  .object({
    job_id: Id,
    vehicle_id: Id,
    vin: z.string().nullable(),
    status: QueueStatus,
    error_code: z.string().nullable().describe('The code that a single command would have failed with'),
    error: z.string().nullable(),
    attempts: z.int32(),
    started_at: Timestamp.nullable().describe('When its last turn came'),
  })
  .meta({ id: 'CommandJobResult', description: "What became of a job's command for one vehicle" });
export type CommandJobResult = z.infer<typeof CommandJobResult>;
