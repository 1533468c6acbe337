import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { loginRefused } from '../../../tesla/index.js';
import { LoginEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { RELAYS } from '../relay/relays.js';
import type { Streaming } from '../streaming/streaming.js';
import { LinkStatus } from './schema.js';
import type { TeslaLink } from './tesla-link.js';

const procedure = procedureWith({ tag: 'Tesla account' });
const LOGIN_LIFETIME: Micros = 15 * MINUTE;
const Parameter = z.string().max(4096).optional();

export const authRouter = (
  { db, clock, gate }: Needs<'db' | 'clock' | 'gate'>,
  tesla: TeslaLink,
  streaming: Streaming,
): Procedures => ({
  login: procedure({
    summary: "Go to Tesla's login page to link an account",
    route: 'GET /auth/login',
    status: 302,
    access: can.manageAccount('read'),
    credential: true,
  })
    .input(z.object({}))
    .output(
      z
        .object({ url: z.string() })
        .meta({ id: 'LoginRedirect', description: 'Where to send a browser to link a Tesla account' }),
    )
    .query(async ({ ctx }) => {
      // The state is what later tells the callback whose login it is.
      const state = newToken('');
      const url = tesla.oauth.authorizeUrl(state);
      await db.em().nativeDelete(LoginEntity, { expires_at: { $lte: formatTimestamp(clock.now()) } });
      const expires_at = formatTimestamp(clock.now() + LOGIN_LIFETIME);
      await db.insert(LoginEntity, { state_hash: hashToken(state), owner_id: ctx.caller.userId, expires_at });
      return { url };
    }),

  callback: procedure({
    summary: 'Finish linking an account',
    description:
      'Tesla sends the browser here. The state from the login works once, for 15 minutes. A browser goes on to the Set-up page.',
    route: 'GET /auth/callback',
    foreignInput: true,
    returnsTo: '/setup',
    access: can.anyone('read'),
    errors: [429, 502],
  })
    .input(z.object({ code: Parameter, state: Parameter, error: Parameter }))
    .output(Message)
    .query(async ({ ctx: { request }, input: { code, state, error } }) => {
      if (error) throw loginRefused(undefined, { details: { vendor_error: error }, outcome: 'refused' });
      if (!code || !state)
        throw badRequest(`${code ? 'state' : 'code'} is required. Start at /api/v1/auth/login.`);
      const waiting = { state_hash: hashToken(state), expires_at: { $gt: formatTimestamp(clock.now()) } };
      const login = await db.em().findOne(LoginEntity, waiting);
      // Of two callbacks with one state, only one deletes it.
      if (!login || (await db.em().nativeDelete(LoginEntity, waiting)) === 0)
        throw loginRefused('The state is unknown, used or expired. Start again at /api/v1/auth/login.', {
          outcome: 'stale',
        });
      // The callback needs no identity. Where it has one, a login link passed on by another user is refused.
      const visitor = await gate.identify(request).catch(() => null);
      if (visitor && visitor.userId !== login.owner_id)
        throw loginRefused('Another user started this login. Start your own at /api/v1/auth/login.', {
          outcome: 'other_user',
        });
      await tesla.links.save(login.owner_id, await tesla.oauth.redeem(code));
      return { message: (await tesla.status(login.owner_id)).message };
    }),

  status: procedure({
    summary: 'Get the state of your link',
    route: 'GET /auth/status',
    access: can.manageAccount('read'),
  })
    .input(z.object({}))
    .output(LinkStatus)
    .query(({ ctx }) => tesla.status(ctx.caller.userId)),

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
      await tesla.links.refresh(ctx.caller.userId);
      return { message: 'The tokens were refreshed.' };
    }),

  disconnect: procedure({
    summary: 'Delete your tokens',
    description:
      'The cars are first told to stop streaming. Vehicles and their history stay. Tesla withdraws consent only on its own page, at `revoke_url`.',
    route: 'POST /auth/disconnect',
    access: can.manageAccount('write'),
    credential: true,
    destructive: true,
  })
    .input(z.object({}))
    .output(
      z
        .object({
          message: z.string(),
          revoke_url: z.string().nullable(),
          still_streaming: z
            .array(z.string())
            .describe('The VINs of the cars that could not be told to stop'),
        })
        .meta({
          id: 'Disconnection',
          description: 'What is left to do after the Tesla account was disconnected',
        }),
    )
    .mutation(async ({ ctx: { caller } }) => {
      const relay = (await tesla.links.find(caller.userId))?.relay;
      if (relay) {
        await tesla.links.remove(caller.userId);
        return {
          message: `The token was deleted. It stays valid at ${RELAYS[relay].name} until you revoke it there.`,
          revoke_url: null,
          still_streaming: [],
        };
      }
      const vins = await streaming.disconnect(caller.userId, () => tesla.links.remove(caller.userId));
      return {
        message:
          vins.length > 0
            ? `The tokens were deleted, but Tesla could not be told to stop the stream of ${vins.join(', ')}, which may go on and be billed. To end it, withdraw consent at revoke_url.`
            : 'The tokens were deleted. To withdraw consent at Tesla too, open revoke_url.',
        still_streaming: vins,
        revoke_url: tesla.oauth.revokeUrl(),
      };
    }),
});
