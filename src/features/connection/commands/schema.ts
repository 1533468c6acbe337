import { z } from 'zod';
import { Id, Timestamp } from '../../../platform/procedure/index.js';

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
  .meta({ id: 'CommandInfo' });
export type CommandInfo = z.infer<typeof CommandInfo>;

export const CommandReply = z
  .object({
    message: z.string(),
    result: JsonObject.describe("The vendor's `response`"),
    response: JsonObject.describe('The same as `result`'),
  })
  .meta({ id: 'CommandReply' });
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
    source: z.string(),
    status: CommandStatus,
    error_code: z.string().nullable(),
    error: z.string().nullable(),
    created_at: Timestamp,
    finished_at: Timestamp.nullable(),
  })
  .meta({ id: 'CommandRecord' });
export type CommandRecord = z.infer<typeof CommandRecord>;
