import { z } from 'zod';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { removeWayIn } from '../sign-in/ways-in.js';
import { describeProvider, removeProvider, setProvider } from './administration.js';
import { OidcIdentityEntity } from './entities.js';
import { CALLBACK, Flow, type FlowNeeds } from './flow.js';
import {
  OidcAnswer,
  OidcDeparture,
  OidcIdentity,
  OidcProvider,
  OidcProviderChange,
  OidcSignIn,
  oidcIdentity,
} from './schema.js';
import { providerSettings } from './settings.js';

const procedure = procedureWith({ tag: 'Sign-in', needsIdentity: true });
const guarded = procedureWith({
  tag: 'Sign-in',
  needsIdentity: true,
  credential: true,
  destructive: true,
  errors: [409],
});

export function oidcRouter(needs: FlowNeeds): Procedures {
  const { db, config } = needs;
  const flow = new Flow(needs);
  return {
    beginSignIn: procedure({
      summary: 'Begin to sign in through the provider',
      description: "With an invitation's token, the account at the provider becomes the new user's way in.",
      route: 'POST /auth/oidc/sign-in',
      access: can.anyone('write'),
      tallied: true,
      errors: [403, 409, 502],
    })
      .input(OidcSignIn)
      .output(OidcDeparture)
      .mutation(async ({ ctx, input }) => ({ url: await flow.beginSignIn(ctx, input) })),

    beginLink: guarded({
      summary: 'Begin to link an account at the provider',
      route: 'POST /auth/oidc/link',
      access: can.manageAccount('write'),
      errors: [409, 502],
    })
      .output(OidcDeparture)
      .mutation(async ({ ctx }) => ({ url: await flow.beginLink(ctx) })),

    callback: procedure({
      summary: 'Sign in, or link an account, through the provider',
      description: 'The provider sends the browser here. It works once, in the browser that began it.',
      route: `GET ${CALLBACK}`,
      foreignInput: true,
      returnsTo: '/sign-in/provider',
      access: can.anyone('write'),
      errors: [403, 409, 502],
    })
      .input(OidcAnswer)
      .output(Message)
      .mutation(async ({ ctx, input }) => {
        await flow.finish(ctx, input);
        return { message: 'You are signed in, and the account is linked.' };
      }),

    identities: procedure({
      summary: 'List your linked accounts',
      route: 'GET /auth/oidc/identities',
      access: can.manageAccount('read'),
      credential: true,
    })
      .output(z.array(OidcIdentity))
      .query(async ({ ctx }) => {
        const rows = await db
          .em()
          .find(OidcIdentityEntity, { owner_id: ctx.caller.userId }, { orderBy: { id: 'asc' } });
        return rows.map((row) => ({ ...row, current: row.issuer === providerSettings(config)?.issuer }));
      }),

    unlink: guarded({
      summary: 'Unlink an account at the provider',
      route: 'DELETE /auth/oidc/identities/{oidc_identity_id}',
      access: can.manageAccount('write', oidcIdentity),
    })
      .input(z.object({ oidc_identity_id: Id }))
      .output(Message)
      .mutation(async ({ ctx, input }) => {
        await removeWayIn(db, ctx, (tx) => tx.em().nativeDelete(OidcIdentityEntity, input.oidc_identity_id));
        return { message: 'The account was unlinked.' };
      }),

    provider: procedure({
      summary: 'Get the sign-in provider',
      route: 'GET /auth/oidc/provider',
      access: can.administer('read'),
      credential: true,
    })
      .output(OidcProvider)
      .query(({ ctx }) => describeProvider(needs, ctx)),

    setProvider: guarded({
      summary: 'Set the sign-in provider',
      description:
        'Its discovery document, and the client ID and secret, are checked before anything is stored.',
      route: 'PUT /auth/oidc/provider',
      access: can.administer('write'),
      audited: ['issuer', 'name'],
    })
      .input(OidcProviderChange)
      .output(OidcProvider)
      .mutation(async ({ ctx, input }) => {
        await setProvider(needs, ctx, input);
        return describeProvider(needs, ctx);
      }),

    removeProvider: guarded({
      summary: 'Remove the sign-in provider',
      description: 'Links to it are kept, and work again if it comes back.',
      route: 'DELETE /auth/oidc/provider',
      access: can.administer('write'),
    })
      .output(Message)
      .mutation(async ({ ctx }) => {
        await removeProvider(needs, ctx);
        return { message: 'The provider was removed.' };
      }),
  };
}
