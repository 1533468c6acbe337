import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../../domain/time.js';
import { can, Id, Message, procedure, router, Timestamp } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { keyNotAllowed } from '../access/errors.js';
import { listUsers } from './roles.js';
import { Subject, user } from './schema.js';

const shared = { tag: 'Users', needsIdentity: true } as const;

const Impersonation = z
  .object({
    active: z.boolean(),
    admin: z.string().nullable(),
    subject: z.string().nullable(),
    expires_at: Timestamp.nullable(),
  })
  .meta({ id: 'Impersonation' });

export const impersonationRouter = router({
  status: procedure({
    ...shared,
    summary: 'Tell whether an admin is acting as another user',
    route: 'GET /admin/impersonate',
    access: can.manageAccount('read'),
  })
    .output(Impersonation)
    .query(async ({ ctx: { caller, services } }) => {
      const admin = caller.impersonator && (await services.directory.users.get(caller.impersonator.id));
      if (!admin) return { active: false, admin: null, subject: null, expires_at: null };
      return {
        active: true,
        admin: admin.subject,
        subject: caller.subject,
        expires_at: admin.impersonation_ends_at,
      };
    }),

  start: procedure({
    ...shared,
    summary: 'Act as another user for a while',
    description: 'Until it ends, your requests are theirs, but for commands, credentials and grants.',
    route: 'POST /admin/impersonate',
    access: can.administer('write', user),
    credential: true,
    destructive: true,
    audited: ['subject', 'duration_s', 'reason'],
  })
    .input(
      z.object({
        user_id: Id.optional(),
        subject: Subject.optional(),
        duration_s: z.int32().min(1).max(3600).default(900),
        reason: z.string().max(500).optional(),
      }),
    )
    .output(Impersonation)
    .mutation(async ({ ctx: { caller, services }, input }) => {
      if ((input.user_id === undefined) === (input.subject === undefined))
        throw badRequest('Give either user_id or subject.');
      const target =
        (await listUsers(services)).find(
          ({ id, subject }) => id === input.user_id || subject === input.subject,
        ) ?? user.missing();
      if (target.id === caller.userId) throw badRequest('You cannot impersonate yourself.');
      const expires_at = formatTimestamp(services.clock.now() + input.duration_s * SECOND);
      await services.db.query(
        'update users set impersonated_id = $2, impersonation_ends_at = $3 where id = $1',
        [caller.userId, target.id, expires_at],
      );
      services.bus.publish(accessChanged);
      return { active: true, admin: caller.subject, subject: target.subject, expires_at };
    }),

  end: procedure({
    ...shared,
    summary: 'Be yourself again',
    route: 'POST /admin/impersonate/end',
    access: can.manageAccount('write'),
  })
    .output(Message)
    .mutation(async ({ ctx: { caller, services } }) => {
      if (caller.key) throw keyNotAllowed();
      if (!caller.impersonator) return { message: 'You were not impersonating anyone.' };
      await services.db.query('update users set impersonated_id = null where id = $1', [
        caller.impersonator.id,
      ]);
      services.bus.publish(accessChanged);
      return { message: 'The impersonation has ended.' };
    }),
});
