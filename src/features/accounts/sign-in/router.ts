import { z } from 'zod';
import { authMode } from '../../../platform/config/index.js';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { PasswordEntity } from '../entities.js';
import { providerName } from '../oidc/settings.js';
import type { FirstAdmin } from './first-admin.js';
import type { Invitations } from './invitations.js';
import type { Links } from './links.js';
import { changePassword, type PasswordNeeds, signInWithPassword } from './passwords.js';
import {
  Acceptance,
  LinkPurpose,
  NewAccount,
  PasswordChange,
  PasswordSignIn,
  SignedIn,
  SignInOptions,
  Token,
} from './schema.js';
import { assertSignInOn } from './sessions.js';

export type SignInNeeds = PasswordNeeds & { links: Links; firstAdmin: FirstAdmin; invitations: Invitations };

const procedure = procedureWith({ tag: 'Sign-in' });
const byLink = { needsIdentity: true as const, guessable: true as const, errors: [403] };

export const signInRouter = (needs: SignInNeeds): Procedures => ({
  options: procedure({
    summary: 'Tell how people sign in here',
    route: 'GET /auth/options',
    access: can.anyone('read'),
  })
    .output(SignInOptions)
    .query(async () => {
      const mode = authMode(needs.config);
      return {
        mode,
        needs_first_admin: await needs.firstAdmin.isAwaited(),
        provider: mode === 'login' ? providerName(needs.config) : null,
      };
    }),

  withPassword: procedure({
    summary: 'Sign in with a password',
    description: 'Sets the session cookie. A user with TOTP gets 401 `TOTP_REQUIRED` until a code comes too.',
    route: 'POST /auth/sign-in',
    access: can.anyone('write'),
    needsIdentity: true,
    guessable: true,
    errors: [401, 403, 429],
  })
    .input(PasswordSignIn)
    .output(SignedIn)
    .mutation(({ ctx, input }) => signInWithPassword(needs, ctx, input)),

  signOut: procedure({
    summary: 'Sign out',
    route: 'POST /auth/sign-out',
    access: can.anyone('write'),
    needsIdentity: true,
  })
    .output(Message)
    .mutation(async ({ ctx }) => {
      assertSignInOn(needs);
      await needs.sessions.signOut(ctx);
      return { message: 'You are signed out.' };
    }),

  firstAdmin: procedure({
    ...byLink,
    summary: 'Become the first admin',
    description: "Takes the token of the link on the server's console, and signs in.",
    route: 'POST /auth/first-admin',
    access: can.anyone('write'),
  })
    .input(NewAccount.extend({ token: Token }))
    .output(SignedIn)
    .mutation(({ ctx, input }) => needs.firstAdmin.claim(ctx, input.token, input)),

  enable: procedure({
    summary: 'Turn sign-in on',
    description: 'Ends open mode. You become the first admin, with all that is stored, and are signed in.',
    route: 'POST /auth/enable-sign-in',
    access: can.administer('write'),
    credential: true,
    errors: [409],
  })
    .input(NewAccount)
    .output(SignedIn)
    .mutation(({ ctx, input }) => needs.firstAdmin.enableSignIn(ctx, input)),

  link: procedure({
    ...byLink,
    summary: 'Tell what a sign-in link is for',
    route: 'GET /auth/link',
    access: can.anyone('read'),
  })
    .input(z.object({ token: Token }))
    .output(LinkPurpose)
    .query(async ({ input: { token } }) => {
      assertSignInOn(needs);
      const link = (await needs.invitations.describer())(await needs.links.get(needs.db, token));
      if (link.kind !== 'first_admin') return { ...link, suggested_subject: null };
      return { ...link, role: 'admin', suggested_subject: await needs.firstAdmin.likelyName() };
    }),

  accept: procedure({
    ...byLink,
    summary: 'Choose a password by an invitation or a reset link',
    description: 'It also signs in.',
    route: 'POST /auth/accept',
    access: can.anyone('write'),
    errors: [403, 409],
  })
    .input(Acceptance)
    .output(SignedIn)
    .mutation(({ ctx, input }) => needs.invitations.accept(ctx, input)),

  password: procedure({
    summary: 'Tell whether you have a password',
    route: 'GET /auth/password',
    access: can.manageAccount('read'),
    needsIdentity: true,
    credential: true,
  })
    .output(
      z
        .object({ has_password: z.boolean() })
        .meta({ id: 'PasswordStatus', description: 'Whether your account has a password' }),
    )
    .query(async ({ ctx }) => ({
      has_password: (await needs.db.em().count(PasswordEntity, { user_id: ctx.caller.userId })) > 0,
    })),

  changePassword: procedure({
    summary: 'Change your password',
    description: 'Your other devices are signed out.',
    route: 'POST /auth/password',
    access: can.manageAccount('write'),
    needsIdentity: true,
    credential: true,
    destructive: true,
  })
    .input(PasswordChange)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await changePassword(needs, ctx, input);
      return { message: 'Your password was changed, and your other devices were signed out.' };
    }),
});
