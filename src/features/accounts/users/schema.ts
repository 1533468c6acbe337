import { z } from 'zod';
import { Id, ROLES, Timestamp } from '../../../platform/procedure/index.js';
import { MAX_SUBJECT_LENGTH } from '../access/users.js';

export const Role = z.enum(ROLES).meta({ id: 'Role', description: 'What a user may do on this install' });

export const Subject = z
  .string()
  .trim()
  .min(1)
  .max(MAX_SUBJECT_LENGTH)
  .describe('The name that the user signs in with, or that the login proxy sends');

export const User = z
  .object({
    id: Id,
    subject: z.string(),
    role: Role,
    created_at: Timestamp,
    last_seen_at: Timestamp.nullable(),
  })
  .meta({ id: 'User', description: 'A user of this install' });
export type User = z.infer<typeof User>;

export const Impersonation = z
  .object({
    active: z.boolean(),
    admin: z.string().nullable(),
    subject: z.string().nullable(),
    expires_at: Timestamp.nullable(),
  })
  .meta({ id: 'Impersonation', description: "Whether an admin is acting in another user's name" });
export type Impersonation = z.infer<typeof Impersonation>;

export const ImpersonationRequest = z.object({
  user_id: Id.optional(),
  subject: Subject.optional(),
  duration_s: z.int32().min(1).max(3600).default(900),
  reason: z.string().max(500).optional(),
});
