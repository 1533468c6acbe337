import { z } from 'zod';
import { forbidden } from '../../../domain/errors.js';
import {
  type Caller,
  can,
  checkedAs,
  type Procedures,
  procedureWith,
} from '../../../platform/procedure/index.js';
import type { SettingsNeeds } from '../needs.js';
import { exportSettings } from './settings-export.js';
import { importSettings, parseSettings } from './settings-import.js';
import { SettingsDocument, SettingsExport, SettingsImport } from './settings-schema.js';

const procedure = procedureWith({ tag: 'Settings' });

const rehearsal = { dry_run: z.boolean().optional().describe('Check and count, and change nothing') };
const WholeImport = SettingsDocument.extend(rehearsal);

function wholeAccount(caller: Caller): Caller {
  if (caller.key?.vehicleIds)
    throw forbidden('A key that is limited to vehicles cannot export or import settings.');
  return caller;
}

export const settingsTransferRouter = (needs: SettingsNeeds): Procedures => ({
  exportSettings: procedure({
    summary: 'Export your settings, price feeds, geofences, rules, automations, channels and schedules',
    description: 'Secrets are left out, and references are names and VINs.',
    route: 'GET /settings/export',
    access: can.read(),
    needsIdentity: true,
  })
    .output(SettingsExport)
    .query(({ ctx }) => exportSettings(needs, wholeAccount(ctx.caller))),

  importSettings: procedure({
    summary: 'Import a settings export',
    description:
      'All or nothing. An entry whose name you already have is kept as it is. Channels, automations and rules with a command arrive switched off.',
    route: 'POST /settings/import',
    access: can.write(),
    needsIdentity: true,
    audited: ['dry_run'],
  })
    .input(
      checkedAs(z.looseObject({ ...SettingsExport.partial().shape, ...rehearsal }), (_, { version }) =>
        version === 1 ? WholeImport : undefined,
      ),
    )
    .output(SettingsImport)
    .mutation(({ ctx, input: { dry_run: dryRun, ...document } }) =>
      importSettings(needs, wholeAccount(ctx.caller), parseSettings(document), { dryRun }),
    ),
});
