import { z } from 'zod';
import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import { AuditEntry, AuditQuery, listEntries } from './list.js';

export const auditRouter = ({ db }: Needs<'db'>): Procedures => ({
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
    .query(({ ctx, input }) => listEntries(db, ctx.caller, input)),
});
