import { z } from 'zod';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { beginLogin, finishLogin, type LoginNeeds } from './login.js';
import { LinkStatus } from './schema.js';

const procedure = procedureWith({ tag: 'Tesla account' });
const Parameter = z.string().max(4096).optional();

export const authRouter = (needs: LoginNeeds): Procedures => ({
  login: procedure({
    summary: "Go to Tesla's login page to link an account",
    route: 'GET /auth/login',
    status: 302,
    access: can.manageAccount('read'),
    credential: true,
  })
    .input(z.object({}))
    .output(z.object({ url: z.string() }).meta({ id: 'LoginRedirect' }))
    .query(async ({ ctx }) => ({ url: await beginLogin(needs, ctx.caller.userId) })),

  callback: procedure({
    summary: 'Finish linking an account',
    description: 'Tesla sends the browser here. The state from the login works once, for 15 minutes.',
    route: 'GET /auth/callback',
    access: can.anyone('read'),
    errors: [429, 502],
  })
    .input(z.object({ code: Parameter, state: Parameter, error: Parameter }))
    .output(Message)
    .query(async ({ ctx, input }) => ({ message: await finishLogin(needs, ctx.request, input) })),

  status: procedure({
    summary: 'Get the state of your link',
    route: 'GET /auth/status',
    access: can.manageAccount('read'),
  })
    .input(z.object({}))
    .output(LinkStatus)
    .query(({ ctx }) => needs.tesla.status(ctx.caller.userId)),

  refresh: procedure({
    summary: 'Renew your tokens now',
    route: 'POST /auth/refresh',
    access: can.manageAccount('write'),
    scarce: true,
    errors: [401, 429, 502],
  })
    .input(z.object({}))
    .output(Message)
    .mutation(async ({ ctx }) => {
      await needs.tesla.links.refresh(ctx.caller.userId);
      return { message: 'The tokens were refreshed.' };
    }),

  disconnect: procedure({
    summary: 'Delete your tokens',
    description:
      'Vehicles and their history stay. Tesla withdraws consent only on its own page, at `revoke_url`.',
    route: 'POST /auth/disconnect',
    access: can.manageAccount('write'),
    credential: true,
    destructive: true,
  })
    .input(z.object({}))
    .output(
      z.object({ message: z.string(), revoke_url: z.string().nullable() }).meta({ id: 'Disconnection' }),
    )
    .mutation(async ({ ctx: { caller } }) => {
      await needs.tesla.links.remove(caller.userId);
      return {
        message: 'The tokens were deleted. To withdraw consent at Tesla too, open revoke_url.',
        revoke_url: needs.tesla.oauth.revokeUrl(),
      };
    }),
});
