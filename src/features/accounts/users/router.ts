import { z } from 'zod';
import { authMode } from '../../../platform/config/index.js';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { listUsers } from '../access/access.sql.js';
import { ACTIONS_OF_ROLE } from '../access/policy.js';
import { user } from '../access/resources.js';
import { AuthMode } from '../sign-in/schema.js';
import { addUser, assignRoles, refuseTakenName, removeUser, setRole, type UserNeeds } from './roles.js';
import { Role, Subject, User } from './schema.js';

const procedure = procedureWith({ tag: 'Users' });
const managed = { needsIdentity: true, credential: true, destructive: true } as const;

const Me = z
  .object({
    mode: AuthMode,
    id: Id,
    subject: z.string().nullable(),
    role: Role,
    impersonated_by: z.string().nullable().describe('The admin who is acting in this name'),
    api_key_id: Id.nullable(),
  })
  .meta({ id: 'Me', description: 'The caller, as the server knows them' });

const RoleMatrix = z
  .object({
    roles: z.array(
      z
        .object({ role: Role, permissions: z.array(z.string()) })
        .meta({ id: 'RolePermissions', description: 'What one role may do' }),
    ),
    users: z.array(User),
  })
  .meta({ id: 'RoleMatrix', description: 'What each role may do, and the role of each user' });

const PERMISSIONS = Role.options.map((role) => ({
  role,
  permissions: [...ACTIONS_OF_ROLE[role], ...(role === 'admin' ? ['administer'] : [])],
}));

export const usersRouter = (needs: UserNeeds): Procedures => ({
  me: procedure({
    summary: 'Tell who is calling',
    route: 'GET /me',
    aliases: ['GET /auth/me'],
    access: can.read(),
    graphql: 'me',
  })
    .output(Me)
    .query(({ ctx: { caller } }) => ({
      mode: authMode(needs.config),
      id: caller.userId,
      subject: caller.subject,
      role: caller.role,
      impersonated_by: caller.impersonator?.subject ?? null,
      api_key_id: caller.key?.id ?? null,
    })),

  list: procedure({
    summary: 'List users',
    route: 'GET /admin/users',
    access: can.administer('read'),
    needsIdentity: true,
  })
    .output(z.array(User))
    .query(() => listUsers(needs.db, needs.config.ADMIN_USERS)),

  create: procedure({
    ...managed,
    summary: 'Add a user before their first sign-in',
    route: 'POST /admin/users',
    status: 201,
    errors: [409],
    access: can.administer('write'),
    audited: ['subject', 'role'],
  })
    .input(
      z.object({
        subject: Subject,
        role: Role.optional(),
        only_new: z
          .boolean()
          .optional()
          .describe(
            'Answers 409 if the name is taken, in any letter case. Otherwise that user gets the role',
          ),
      }),
    )
    .output(User)
    .mutation(async ({ input: { subject, role, only_new } }) => {
      if (only_new) await refuseTakenName(needs, subject);
      return addUser(needs, subject, role);
    }),

  setRole: procedure({
    ...managed,
    summary: "Change a user's role",
    route: 'PUT /admin/users/{user_id}',
    errors: [409],
    access: can.administer('write', user),
    audited: ['role'],
  })
    .input(z.object({ user_id: Id, role: Role }))
    .output(User)
    .mutation(({ input }) => setRole(needs, input.user_id, input.role)),

  delete: procedure({
    ...managed,
    summary: 'Remove a user',
    description:
      'Their vehicles stay, unclaimed. A user whom the proxy still admits comes back as a new member.',
    route: 'DELETE /admin/users/{user_id}',
    errors: [409],
    access: can.administer('write', user),
  })
    .input(z.object({ user_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await removeUser(needs, input.user_id);
      return { message: 'The user was removed.' };
    }),

  matrix: procedure({
    summary: 'List what each role may do, and who has it',
    route: 'GET /admin/rbac/matrix',
    access: can.administer('read'),
    needsIdentity: true,
  })
    .output(RoleMatrix)
    .query(async () => ({ roles: PERMISSIONS, users: await listUsers(needs.db, needs.config.ADMIN_USERS) })),

  assignRoles: procedure({
    ...managed,
    summary: 'Change several roles, all or none',
    route: 'PUT /admin/rbac/matrix',
    errors: [404, 409],
    access: can.administer('write'),
    audited: ['users'],
  })
    .input(
      z.object({
        users: z
          .array(
            z
              .object({ id: Id, role: Role })
              .meta({ id: 'RoleAssignment', description: 'The role to give to one user' }),
          )
          .max(1000),
      }),
    )
    .output(RoleMatrix)
    .mutation(async ({ input }) => ({ roles: PERMISSIONS, users: await assignRoles(needs, input.users) })),
});
