import { z } from 'zod';
import {
  defineResource,
  Id,
  type Resource,
  TimeInput,
  Timestamp,
} from '../../../platform/procedure/index.js';

export const apiKey: Resource = defineResource({ name: 'api_key', owner: 'user' });

const KeyScope = z
  .enum(['read', 'write', 'command', 'ingest'])
  .meta({ id: 'KeyScope', description: 'A kind of call that an API key may make' });

export const ApiKey = z
  .object({
    id: Id,
    name: z.string(),
    key_prefix: z.string().describe('The start of the key, to recognise it by'),
    scopes: z.array(KeyScope),
    vehicle_ids: z.array(Id).nullable().describe("Null means all its user's vehicles"),
    expires_at: Timestamp.nullable(),
    last_used_at: Timestamp.nullable().describe('Updated at most once a minute'),
    revoked: z.boolean(),
    revoked_at: Timestamp.nullable(),
    created_at: Timestamp,
  })
  .meta({ id: 'ApiKey', description: 'A key for programs, without its secret' });
export type ApiKey = z.infer<typeof ApiKey>;

export const CreatedApiKey = z
  .object({ ...ApiKey.shape, key: z.string().describe('Shown this once') })
  .meta({ id: 'CreatedApiKey', description: 'A new API key with its secret, which is shown only once' });
export type CreatedApiKey = z.infer<typeof CreatedApiKey>;

// Strict, because a misspelt limit would otherwise give a wider key than was meant.
export const KeyRequest = z.strictObject({
  name: z.string().trim().min(1).max(100),
  scopes: z.array(KeyScope).min(1).max(16).default(['read']).describe('No scope implies another'),
  vehicle_ids: z.array(Id).min(1).max(10_000).optional().describe('Without it, all your vehicles'),
  expires_at: TimeInput.nullish().describe('Without it, the key does not expire'),
});
export type KeyRequest = z.infer<typeof KeyRequest>;
