import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../../domain/time.js';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { keyNotAllowed } from '../access/errors.js';
import { user } from '../access/resources.js';
import { UserEntity } from '../entities.js';
import type { UserNeeds } from './roles.js';
import { Impersonation, ImpersonationRequest } from './schema.js';

const procedure = procedureWith({ tag: 'Users', needsIdentity: true });

export const impersonationRouter = ({ db, bus, clock, directory }: UserNeeds): Procedures => ({
  status: procedure({
    summary: 'Tell whether an admin is acting as another user',
    route: 'GET /admin/impersonate',
    access: can.manageAccount('read'),
  })
    .output(Impersonation)
    .query(async ({ ctx: { caller } }) => {
      const admin = caller.impersonator && (await directory.users.get(caller.impersonator.id));
      if (!admin) return { active: false, admin: null, subject: null, expires_at: null };
      return {
        active: true,
        admin: admin.subject,
        subject: caller.subject,
        expires_at: admin.impersonation_ends_at,
      };
    }),

  start: procedure({
    summary: 'Act as another user for a while',
    description: 'Until it ends, your requests are theirs, but for commands, credentials and grants.',
    route: 'POST /admin/impersonate',
    access: can.administer('write', user),
    credential: true,
    destructive: true,
    audited: ['subject', 'duration_s', 'reason'],
  })
    .input(ImpersonationRequest)
    .output(Impersonation)
    .mutation(async ({ ctx: { caller }, input: { user_id, subject, duration_s } }) => {
      if ((user_id === undefined) === (subject === undefined))
        throw badRequest('Give either user_id or subject.');
      const where = subject ? { subject } : { id: user_id, subject: { $ne: null } };
      const target = (await db.em().findOne(UserEntity, where)) ?? user.missing();
      if (target.id === caller.userId) throw badRequest('You cannot impersonate yourself.');
      const expires_at = formatTimestamp(clock.now() + duration_s * SECOND);
      await db.update(
        UserEntity,
        { id: caller.userId },
        { impersonated_id: target.id, impersonation_ends_at: expires_at },
      );
      bus.publish(accessChanged);
      return { active: true, admin: caller.subject, subject: target.subject, expires_at };
    }),

  end: procedure({
    summary: 'Be yourself again',
    route: 'POST /admin/impersonate/end',
    access: can.manageAccount('write'),
  })
    .output(Message)
    .mutation(async ({ ctx }) => {
      const { key, impersonator } = ctx.caller;
      if (key) throw keyNotAllowed();
      if (!impersonator) return { message: 'You were not impersonating anyone.' };
      await db.update(UserEntity, { id: impersonator.id }, { impersonated_id: null });
      bus.publish(accessChanged);
      return { message: 'The impersonation has ended.' };
    }),
});
