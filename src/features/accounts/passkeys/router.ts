import { z } from 'zod';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { SignedIn } from '../sign-in/schema.js';
import { removeWayIn } from '../sign-in/ways-in.js';
import { Ceremonies, type CeremonyNeeds } from './ceremonies.js';
import { PasskeyEntity } from './entities.js';
import { Credential, Passkey, PasskeyChallenge, PasskeyName, passkey } from './schema.js';

const procedure = procedureWith({ tag: 'Sign-in', needsIdentity: true });
const ByPasskey = z.object({ passkey_id: Id });

export function passkeysRouter(needs: CeremonyNeeds): Procedures {
  const { db } = needs;
  const ceremonies = new Ceremonies(needs);
  return {
    list: procedure({
      summary: 'List your passkeys',
      route: 'GET /auth/passkeys',
      access: can.manageAccount('read'),
      credential: true,
    })
      .output(z.array(Passkey))
      .query(({ ctx }) =>
        db.em().find(PasskeyEntity, { owner_id: ctx.caller.userId }, { orderBy: { id: 'asc' } }),
      ),

    beginAdding: procedure({
      summary: 'Begin to add a passkey',
      description: 'Gives the options for `navigator.credentials.create`. They work once, for 5 minutes.',
      route: 'POST /auth/passkeys/options',
      access: can.manageAccount('write'),
      credential: true,
      destructive: true,
      errors: [409],
    })
      .output(PasskeyChallenge)
      .mutation(async ({ ctx }) => ({ options: await ceremonies.beginAdding(ctx) })),

    add: procedure({
      summary: 'Add a passkey',
      route: 'POST /auth/passkeys',
      status: 201,
      access: can.manageAccount('write'),
      credential: true,
      audited: ['name'],
      errors: [409],
    })
      .input(z.object({ name: PasskeyName.default('Passkey'), credential: Credential }))
      .output(Passkey)
      .mutation(({ ctx, input }) => ceremonies.add(ctx, input.name, input.credential)),

    rename: procedure({
      summary: 'Rename a passkey',
      route: 'PATCH /auth/passkeys/{passkey_id}',
      access: can.manageAccount('write', passkey),
      credential: true,
      audited: ['name'],
    })
      .input(ByPasskey.extend({ name: PasskeyName }))
      .output(Passkey)
      .mutation(async ({ input: { passkey_id, name } }) => {
        const [renamed] = await db.update(PasskeyEntity, { id: passkey_id }, { name });
        return renamed ?? passkey.missing();
      }),

    remove: procedure({
      summary: 'Remove a passkey',
      route: 'DELETE /auth/passkeys/{passkey_id}',
      access: can.manageAccount('write', passkey),
      credential: true,
      destructive: true,
      errors: [409],
    })
      .input(ByPasskey)
      .output(Message)
      .mutation(async ({ ctx, input }) => {
        await removeWayIn(db, ctx, (tx) => tx.em().nativeDelete(PasskeyEntity, input.passkey_id));
        return { message: 'The passkey was removed.' };
      }),

    beginSignIn: procedure({
      summary: 'Begin to sign in by passkey',
      description: 'Gives the options for `navigator.credentials.get`. They work once, for 5 minutes.',
      route: 'POST /auth/passkeys/sign-in/options',
      access: can.anyone('write'),
      tallied: true,
      errors: [409],
    })
      .output(PasskeyChallenge)
      .mutation(async ({ ctx }) => ({ options: await ceremonies.beginSignIn(ctx) })),

    signIn: procedure({
      summary: 'Sign in by passkey',
      description:
        'Sets the session cookie. No TOTP code is needed, and the limit on password guesses does not apply.',
      route: 'POST /auth/passkeys/sign-in',
      access: can.anyone('write'),
      errors: [401, 409],
    })
      .input(z.object({ credential: Credential }))
      .output(SignedIn)
      .mutation(({ ctx, input }) => ceremonies.signIn(ctx, input.credential)),
  };
}
