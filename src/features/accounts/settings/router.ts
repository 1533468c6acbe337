import { z } from 'zod';
import { forbidden } from '../../../domain/errors.js';
import { type Caller, can, Message, procedure, router } from '../../../platform/procedure/index.js';
import { SettingsChange, UserSettings } from './schema.js';

const tag = 'Settings';

/** A key that is limited to some vehicles does not speak for the install. */
export function administersInstall({ role, key }: Caller): boolean {
  return role === 'admin' && !key?.vehicleIds;
}

export const settingsRouter = router({
  get: procedure({
    tag,
    summary: 'Get your settings',
    route: 'GET /settings',
    access: can.manageAccount('read'),
    graphql: 'settings',
  })
    .output(UserSettings)
    .query(({ ctx }) => ctx.services.settings.of(ctx.caller.userId)),

  update: procedure({
    tag,
    summary: 'Change your settings',
    description: 'Keys that you leave out stay as they are. Any further key is stored, and null removes it.',
    route: 'PUT /settings',
    access: can.manageAccount('write'),
    audited: ['monthly_budget_usd'],
  })
    .input(SettingsChange)
    .output(Message)
    .mutation(async ({ ctx: { services, caller }, input: { monthly_budget_usd: budget, ...own } }) => {
      // A client may send back what it read, the budget included.
      const { monthly_budget_usd: current } = await services.settings.install();
      const changesBudget = budget !== undefined && budget !== current;
      if (changesBudget && !administersInstall(caller))
        throw forbidden('Only an admin may change monthly_budget_usd.');
      await services.settings.change(
        caller.userId,
        changesBudget ? { ...own, monthly_budget_usd: budget } : own,
      );
      return { message: 'Settings saved.' };
    }),

  suspendApi: procedure({
    tag,
    summary: 'Suspend or resume calls to the vendor',
    route: 'POST /settings/suspend-api',
    access: can.administer('write'),
    audited: ['suspended'],
  })
    .input(z.object({ suspended: z.boolean().optional().describe('Without it, the switch flips') }))
    .output(z.object({ suspended: z.boolean() }).meta({ id: 'ApiSuspension' }))
    .mutation(async ({ ctx, input }) => ({
      suspended: await ctx.services.settings.suspend(input.suspended),
    })),
});
