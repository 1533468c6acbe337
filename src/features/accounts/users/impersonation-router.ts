import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { user } from '../access/resources.js';
import { endImpersonation, impersonate, impersonationOf } from './impersonation.js';
import type { UserNeeds } from './roles.js';
import { Impersonation, ImpersonationRequest } from './schema.js';

const procedure = procedureWith({ tag: 'Users', needsIdentity: true });

export const impersonationRouter = (needs: UserNeeds): Procedures => ({
  status: procedure({
    summary: 'Tell whether an admin is acting as another user',
    route: 'GET /admin/impersonate',
    access: can.manageAccount('read'),
  })
    .output(Impersonation)
    .query(({ ctx }) => impersonationOf(needs, ctx.caller)),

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
    .mutation(({ ctx, input }) => impersonate(needs, ctx.caller, input)),

  end: procedure({
    summary: 'Be yourself again',
    route: 'POST /admin/impersonate/end',
    access: can.manageAccount('write'),
  })
    .output(Message)
    .mutation(async ({ ctx }) => ({ message: await endImpersonation(needs, ctx.caller) })),
});
