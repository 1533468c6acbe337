import { z } from 'zod';
import {
  can,
  type ProcedureMeta,
  type Procedures,
  procedure,
  router,
} from '../../../platform/procedure/index.js';
import { listProcedures } from '../../../platform/procedure/list.js';
import { groupFilter } from '../access/resources.js';
import type { Needs } from '../needs.js';
import { AuditEntry, AuditQuery, listEntries } from './list.js';
import { Narrator } from './wording.js';

export function auditRouter(needs: Needs<'db' | 'live' | 'registry' | 'offers'>): Procedures {
  // Read at the first call, because later modules have yet to offer theirs.
  let declared: Map<string, ProcedureMeta> | undefined;
  return {
    list: procedure({
      tag: 'Audit',
      summary: 'List changes and refusals, newest first',
      description: 'An admin sees every entry. Others see their own, and those made in their name.',
      route: 'GET /system/audit',
      paged: true,
      access: can.manageAccount('read', groupFilter),
      needsIdentity: true,
    })
      .input(AuditQuery)
      .output(z.array(AuditEntry))
      .query(async ({ ctx, input }) => {
        declared ??= new Map(
          listProcedures(router(needs.offers.routers)).map(({ path, meta }) => [path, meta]),
        );
        const narrator = new Narrator(needs, declared, ctx.caller);
        const told: AuditEntry[] = [];
        for (const entry of await listEntries(needs.db, ctx.caller, input, ctx)) {
          const last_at = entry.repeated_at ?? entry.timestamp;
          told.push({ ...entry, last_at, ...(await narrator.describe(entry)) });
        }
        return told;
      }),
  };
}
