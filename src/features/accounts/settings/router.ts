import { z } from 'zod';
import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { SettingsChange, TypedSettings, UserSettings } from './schema.js';
import type { Settings } from './settings.js';

const procedure = procedureWith({ tag: 'Settings' });

export const settingsRouter = (settings: Settings): Procedures => ({
  get: procedure({
    summary: 'Get your settings',
    route: 'GET /settings',
    access: can.manageAccount('read'),
    graphql: 'settings',
    variants: () => [
      {
        field: 'userSettings',
        summary: 'Get your settings, typed. `settings` also has any keys of your own',
        output: TypedSettings,
      },
    ],
  })
    .output(UserSettings)
    .query(({ ctx }) => settings.of(ctx.caller.userId)),

  update: procedure({
    summary: 'Change your settings',
    description: 'Keys that you leave out stay as they are. Any further key is stored, and null removes it.',
    route: 'PUT /settings',
    access: can.manageAccount('write'),
    audited: ['monthly_budget_usd'],
    variants: () => [
      {
        field: 'userSettingsUpdate',
        summary: 'Change your settings. Those that you leave out stay as they are',
        input: z.object(SettingsChange.shape),
      },
    ],
  })
    .input(SettingsChange)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await settings.change(ctx.caller, input);
      return { message: 'Settings saved.' };
    }),

  suspendApi: procedure({
    summary: 'Suspend or resume calls to the vendor',
    route: 'POST /settings/suspend-api',
    access: can.administer('write'),
    audited: ['suspended'],
  })
    .input(z.object({ suspended: z.boolean().optional().describe('Without it, the switch flips') }))
    .output(
      z
        .object({ suspended: z.boolean() })
        .meta({ id: 'ApiSuspension', description: 'Whether calls to Tesla are suspended' }),
    )
    .mutation(async ({ input }) => ({ suspended: await settings.suspend(input.suspended) })),
});
