import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  type Context,
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { user } from '../access/resources.js';
import { SignInLinkEntity } from '../entities.js';
import type { IssuedLink } from './links.js';
import type { SignInNeeds } from './router.js';
import { CreatedInvitation, Invitation, InvitationRequest, invitation } from './schema.js';
import { assertSignInOn } from './sessions.js';

const procedure = procedureWith({ tag: 'Sign-in', needsIdentity: true, credential: true });

async function present(
  { invitations, links, sessions }: SignInNeeds,
  { request }: Context,
  { link, token }: IssuedLink,
): Promise<CreatedInvitation> {
  const { host } = request.headers;
  const reachedAt = host && `${sessions.proxies.cameByHttps(request) ? 'https' : 'http'}://${host}`;
  return { ...(await invitations.describer())(link), token, url: links.urlOf(token, reachedAt) };
}

export const invitationsRouter = (needs: SignInNeeds): Procedures => ({
  create: procedure({
    summary: 'Invite somebody',
    description: 'The link works once, for a week.',
    route: 'POST /admin/invitations',
    status: 201,
    errors: [409],
    access: can.administer('write'),
    destructive: true,
    audited: ['subject', 'role'],
  })
    .input(InvitationRequest)
    .output(CreatedInvitation)
    .mutation(async ({ ctx, input: { subject, role } }) => {
      assertSignInOn(needs);
      return present(needs, ctx, await needs.invitations.create(ctx.caller.userId, subject, role));
    }),

  list: procedure({
    summary: 'List the invitations and reset links that are unused',
    route: 'GET /admin/invitations',
    access: can.administer('read'),
  })
    .output(z.array(Invitation))
    .query(() => needs.invitations.list()),

  revoke: procedure({
    summary: 'Withdraw an invitation or a reset link',
    route: 'DELETE /admin/invitations/{invitation_id}',
    access: can.administer('write', invitation),
  })
    .input(z.object({ invitation_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await needs.db.em().nativeDelete(SignInLinkEntity, { id: input.invitation_id });
      return { message: 'The link was withdrawn.' };
    }),

  reset: procedure({
    summary: "Reset a user's sign-in",
    description:
      'Their password, TOTP, passkeys, provider and devices go at once. The link works once, for a day. API keys stay.',
    route: 'POST /admin/users/{user_id}/reset',
    access: can.administer('write', user),
    destructive: true,
  })
    .input(z.object({ user_id: Id }))
    .output(CreatedInvitation)
    .mutation(async ({ ctx, input: { user_id } }) => {
      assertSignInOn(needs);
      // Otherwise a device left signed in would be a way around the current password.
      if (user_id === ctx.caller.userId)
        throw badRequest('You cannot reset yourself. Change your password instead.');
      return present(needs, ctx, await needs.invitations.reset(ctx.caller.userId, user_id));
    }),
});
