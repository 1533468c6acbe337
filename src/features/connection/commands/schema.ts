import { z } from 'zod';
import { Id, Timestamp, withView } from '../../../platform/procedure/index.js';

export const JsonObject = z.record(z.string(), z.unknown());

export const IdempotencyKey = z.string().min(1).max(255);

export const CommandInfo = z
  .object({
    name: z.string(),
    group: z.string(),
    upstream: z.string().describe("The vendor's name for it"),
    destructive: z.boolean().describe('A user with TOTP needs a fresh code'),
    params_schema: JsonObject.describe('JSON Schema of `params`'),
  })
  .meta({ id: 'CommandInfo', description: 'A command of the catalogue, with the schema of its parameters' });
export type CommandInfo = z.infer<typeof CommandInfo>;

export const CommandReply = z
  .object({
    message: z.string(),
    result: withView(JsonObject.describe("The vendor's `response`"), {
      field: 'outcome',
      description: "The car's answer",
      schema: () =>
        z
          .object({
            result: z.boolean().nullish().describe('Whether the car acted'),
            reason: z.string().nullish().describe('Why it did not, such as `already_set`'),
            state: z.string().nullish().describe("After a wake, the vehicle's state"),
          })
          .meta({ id: 'CommandOutcome', description: 'What the vendor answered to a command' }),
    }),
    response: JsonObject.describe('The same as `result`'),
    warning: z.string().optional().describe('Why another command would suit this car better'),
  })
  .meta({
    id: 'CommandReply',
    description: 'The answer to a command that the car carried out, or had already',
  });
export type CommandReply = z.infer<typeof CommandReply>;

export const CommandStatus = z
  .enum(['pending', 'succeeded', 'already_done', 'refused', 'failed', 'unknown'])
  .meta({ id: 'CommandStatus', description: '`failed` did not run; `unknown` may have' });
export type CommandStatus = z.infer<typeof CommandStatus>;

export interface Failure {
  code: string;
  status: number;
  message: string;
  details: Record<string, unknown>;
  retryAfterSeconds?: number | undefined;
}

export const CommandRecord = z
  .object({
    id: Id,
    vehicle_id: Id,
    user_id: Id.nullable(),
    command: z.string(),
    params: JsonObject.describe("Under the vendor's names, with PINs masked"),
    source: z.string().describe('What sent it, such as `api`, `home_assistant` or `automation:7`'),
    status: CommandStatus,
    error_code: z.string().nullable(),
    error: z.string().nullable(),
    created_at: Timestamp,
    finished_at: Timestamp.nullable(),
  })
  .meta({ id: 'CommandRecord', description: 'A command that was sent to a vehicle, and how it ended' });
export type CommandRecord = z.infer<typeof CommandRecord>;

const MinuteOfDay = z.int32().nullable().describe("Minutes after the car's local midnight");

const schedule = {
  id: z.int().nullable().describe("The car's own, which the `remove_…_schedule` commands take"),
  name: z.string().nullable(),
  enabled: z.boolean(),
  one_time: z.boolean(),
  days: z.array(z.string()).nullable().describe('Such as `Monday`'),
  latitude: z.number().nullable().describe('Where the schedule applies'),
  longitude: z.number().nullable(),
};

const ChargeSchedule = z
  .object({ ...schedule, start_time: MinuteOfDay, end_time: MinuteOfDay })
  .meta({ id: 'CarChargeSchedule', description: 'A charging schedule that is stored in the car' });

const PreconditionSchedule = z.object({ ...schedule, precondition_time: MinuteOfDay }).meta({
  id: 'CarPreconditionSchedule',
  description: 'A preconditioning schedule that is stored in the car',
});

export const CarSchedules = z
  .object({
    charge: z.array(ChargeSchedule).nullable(),
    precondition: z.array(PreconditionSchedule).nullable(),
  })
  .meta({
    id: 'CarSchedules',
    description: 'A list is null when the car does not report it, as before release 2024.26',
  });
export type CarSchedules = z.infer<typeof CarSchedules>;
