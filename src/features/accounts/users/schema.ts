import { z } from 'zod';
import { defineResource, Id, type Resource, ROLES, Timestamp } from '../../../platform/procedure/index.js';
import { MAX_SUBJECT_LENGTH } from '../access/users.js';

export const user: Resource = defineResource({
  name: 'user',
  param: 'user_id',
  table: 'users',
  owner: 'account',
});

export const Role = z.enum(ROLES).meta({ id: 'Role' });

export const Subject = z
  .string()
  .trim()
  .min(1)
  .max(MAX_SUBJECT_LENGTH)
  .describe('The name that the login proxy sends');

export const User = z
  .object({
    id: Id,
    subject: z.string(),
    role: Role,
    created_at: Timestamp,
    last_seen_at: Timestamp.nullable(),
  })
  .meta({ id: 'User' });
export type User = z.infer<typeof User>;
