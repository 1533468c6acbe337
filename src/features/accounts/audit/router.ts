import { z } from 'zod';
import { can, procedure, router } from '../../../platform/procedure/index.js';
import { AuditEntry, AuditQuery } from './schema.js';
import { listEntries } from './store.js';

export const auditRouter = router({
  list: procedure({
    tag: 'Audit',
    summary: 'List changes and refusals, newest first',
    description: 'An admin sees every entry. Others see their own, and those made in their name.',
    route: 'GET /system/audit',
    access: can.manageAccount('read'),
    needsIdentity: true,
  })
    .input(AuditQuery)
    .output(z.array(AuditEntry))
    .query(({ ctx, input }) => listEntries(ctx.services.db, ctx.caller, input)),
});
